import { useEffect, useEffectEvent, useState } from 'react';
import { flushSync } from 'react-dom';

/** How many characters are drawn at once, and then added at a time. */
const FIRST_STEP = 500;
const STEP = 150;
/** The browser takes about twice as long to lay out and paint new text as it took to make it. */
const FRAME_BUDGET_MS = 6;

/** On all texts, since the last frame. */
let spentMs = 0;
let nextFrame: Promise<void> | undefined;

/** Runs a step in a task of its own, after the next frame if this one has enough to draw. */
async function pace(step: () => void): Promise<void> {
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
export function useReach(length: number, streaming: boolean): number {
  const [reach, setReach] = useState(streaming ? 0 : Math.min(length, FIRST_STEP));
  if (reach > length) setReach(length);
  const behind = reach < length;
  const advance = useEffectEvent(() => setReach(Math.min(length, reach + STEP)));
  useEffect(() => {
    let wanted = behind;
    if (wanted) void pace(() => wanted && advance());
    return () => void (wanted = false);
  }, [behind, reach]);
  return reach;
}
