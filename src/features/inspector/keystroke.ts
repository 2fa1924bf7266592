import { flushSync } from 'react-dom';
import { currentFlow } from '../../workspace/document.ts';

let waiting: (() => void) | undefined;

/**
 * Lets a keystroke show at once and reach the flow in the next task, so that handling the key and analysing a large
 * flow do not add up to one long task. The next keystroke's `commit` replaces one that is still waiting.
 */
export function afterKeystroke(commit: () => void): void {
  const flowId = currentFlow().id;
  waiting = () => {
    if (currentFlow().id === flowId) commit();
  };
  // Rendered at once, so that the next edit starts from what this one left.
  setTimeout(() => flushSync(finishKeystroke));
}

/** Call it before anything that reads the flow on the user's behalf. */
export function finishKeystroke(): void {
  const commit = waiting;
  waiting = undefined;
  commit?.();
}

/** For an editor that shows its own text: its key's task then renders nothing else, and the form renders only once. */
export function reportLater(onChange: (text: string) => void): (text: string) => void {
  return (text) =>
    afterKeystroke(() => {
      onChange(text);
      finishKeystroke();
    });
}
