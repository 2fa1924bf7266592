import type { Entropy, Progress } from '../../core/engine/host.ts';
import type { Failure } from '../../core/failure.ts';

export type Job = { code: string; inputs: Uint8Array<ArrayBuffer>; timeoutMs: number; entropy?: Entropy };

export type Log = Extract<Progress, { type: 'log' }>;

export type Outcome = ({ type: 'returned'; json: string } | { type: 'failed'; failure: Failure }) & {
  entropy?: Entropy;
};

/** A worker gets the compiled engine once, then one job at a time. */
export type ToWorker = { engine: WebAssembly.Module } | Job;

export type FromWorker = Outcome | Log | { type: 'ready' } | { type: 'unused' } | { type: 'crashed'; reason: string };
