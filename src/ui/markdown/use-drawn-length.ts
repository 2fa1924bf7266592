import { useEffect, useEffectEvent, useState } from 'react';
import { flushSync } from 'react-dom';

/** How many characters are drawn at once, and then added at a time. */
const FIRST_STEP = 500;
const STEP = 150;
/** The browser takes about twice as long to lay out and paint new text as it took to make it. */
const FRAME_BUDGET_MS = 6;

/** The time spent drawing since the last frame, summed over all texts on the page. */
let spentMs = 0;
let nextFrame: Promise<void> | undefined;

/** Runs a step in a task of its own, after the next frame if this one has enough to draw. */
async function runWhenFrameHasRoom(step: () => void): Promise<void> {
  do {
    if (spentMs > FRAME_BUDGET_MS) await nextFrame;
    await new Promise((resolve) => setTimeout(resolve));
  } while (spentMs > FRAME_BUDGET_MS);
  const began = performance.now();
  flushSync(step);
  spentMs += performance.now() - began;
  nextFrame ??= new Promise(requestAnimationFrame).then(() => {
    spentMs = 0;
    nextFrame = undefined;
  });
}

/** How much of a text to draw. It grows in steps, so that neither parsing nor a frame ever holds up the page. */
export function useDrawnLength(length: number, streaming: boolean): number {
  const [drawn, setDrawn] = useState(streaming ? 0 : Math.min(length, FIRST_STEP));
  if (drawn > length) setDrawn(length);
  const behind = drawn < length;
  const advance = useEffectEvent(() => setDrawn(Math.min(length, drawn + STEP)));
  useEffect(() => {
    let wanted = behind;
    if (wanted) void runWhenFrameHasRoom(() => wanted && advance());
    return () => void (wanted = false);
  }, [behind, drawn]);
  return drawn;
}
