import type { CodeRequest, Entropy, Progress, Region } from '../../core/engine/host.ts';
import type { Failure } from '../../core/failure.ts';

/** `inputs` is JSON. */
export type Job = Omit<CodeRequest, 'inputs'> & { inputs: string; region?: Region };

export type Log = Extract<Progress, { type: 'log' }>;

/** `nothing` is a script that returned undefined, or ran past its last line. */
export type Outcome = (
  { type: 'returned'; json: string } | { type: 'nothing'; ranToEnd: boolean } | { type: 'failed'; failure: Failure }
) & {
  entropy?: Entropy;
};

/** QuickJS, and the script that sets it up. */
export type Engine = { compiled: WebAssembly.Module; prelude: string };

/** A worker gets the engine once, then one job at a time. */
export type ToWorker = { engine: Engine } | Job;

export type FromWorker = Outcome | Log | { type: 'ready' } | { type: 'unused' } | { type: 'crashed'; reason: string };
