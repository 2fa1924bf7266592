import type { Progress } from '../../core/engine/host.ts';
import { recordCleaner } from '../secrets/records.ts';

/** Removes a connection's keys from a reply that echoes them, also where one is split between two streamed pieces. */
export class KeyFilter {
  readonly clean: <T>(value: T) => T;
  /** Whether any text has been passed on. */
  shown = false;
  private held = '';
  private type: 'text' | 'reasoning' = 'text';

  constructor(
    private readonly keys: string[],
    private readonly report: (progress: Progress) => void,
  ) {
    this.clean = recordCleaner(keys);
  }

  readonly pass = (progress: Progress): void => {
    if (progress.type !== 'text' && progress.type !== 'reasoning') {
      this.held = '';
      return this.report(progress);
    }
    if (progress.type !== this.type) this.flush();
    this.type = progress.type;
    const text = this.clean(this.held + progress.text);
    const safe = Math.min(text.length, ...this.keys.map((key) => possibleStart(text, key)));
    this.held = text.slice(safe);
    this.show(text.slice(0, safe));
  };

  flush(): void {
    this.show(this.held);
    this.held = '';
  }

  private show(text: string): void {
    if (!text) return;
    this.shown = true;
    this.report({ type: this.type, text });
  }
}

/** Where the end of the text begins to spell the key. */
function possibleStart(text: string, key: string): number {
  let at = Math.max(0, text.length - key.length);
  while (at < text.length && (text[at] !== key[0] || !key.startsWith(text.slice(at)))) at++;
  return at;
}
