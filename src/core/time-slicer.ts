/**
 * Splits long work into slices with a pause between them, so that the page can draw and Stop can arrive.
 * All the work that uses one slicer shares each pause, or one loop would work through another's.
 */
export class TimeSlicer {
  private sliceStart: number;
  private paused: Promise<void> | undefined;

  constructor(
    private readonly sliceMs: number,
    private readonly pause: () => Promise<unknown>,
    private readonly now = (): number => performance.now(),
  ) {
    this.sliceStart = now();
  }

  /** A pause to await once the slice is used up. Undefined until then, so that a hot loop need not await at all. */
  yieldIfDue(): Promise<void> | undefined {
    if (this.now() - this.sliceStart < this.sliceMs) return undefined;
    return (this.paused ??= this.pause().then(() => {
      this.sliceStart = this.now();
      this.paused = undefined;
    }));
  }
}
