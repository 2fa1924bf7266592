export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Lets the page draw and take input. A hidden tab's timers are slow, and it has nothing to draw. */
export async function endTask(): Promise<void> {
  if (!document.hidden) await pause(0);
}
