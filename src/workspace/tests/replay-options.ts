import type { Program } from '../../core/flow/program.ts';
import type { TestOptions } from '../../runtime/tests/run-test.ts';
import { pageHost } from '../host.ts';
import { cleanRecord } from '../settings/stored-secrets.ts';

/** For a replay that the page makes unseen, to learn whether a test would pass. */
export async function replayOptions(program: Program): Promise<TestOptions> {
  return {
    host: await pageHost(program.file),
    signal: new AbortController().signal,
    clean: cleanRecord,
    // A replay sends nothing, so it has nothing to ask.
    ask: () => Promise.reject(new Error('A replay asked to repeat a change.')),
  };
}
