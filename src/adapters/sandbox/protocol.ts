import type { Entropy, Progress } from '../../core/engine/host.ts';
import type { Failure } from '../../core/failure.ts';

export type Job = { code: string; inputs: Uint8Array<ArrayBuffer>; timeoutMs: number; entropy?: Entropy };

export type Log = Extract<Progress, { type: 'log' }>;

export type Outcome = ({ type: 'returned'; json: string } | { type: 'failed'; failure: Failure }) & {
  entropy?: Entropy;
};

/** QuickJS, and the script that sets it up. */
export type Engine = { compiled: WebAssembly.Module; prelude: string };

/** A worker gets the engine once, then one job at a time. */
export type ToWorker = { engine: Engine } | Job;

export type FromWorker = Outcome | Log | { type: 'ready' } | { type: 'unused' } | { type: 'crashed'; reason: string };
