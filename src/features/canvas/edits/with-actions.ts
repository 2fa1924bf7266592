import { attempt } from '../../../workspace/notices.ts';

/** Makes an edit with code that the first screen does not load. It is fetched as soon as the canvas shows. */
export function withActions(work: (actions: typeof import('./actions.ts')) => unknown): void {
  attempt(async () => work(await import('./actions.ts')));
}
