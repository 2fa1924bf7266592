import type { CodeRequest, Entropy, Progress, Region } from '../../core/engine/host.ts';
import type { Failure } from '../../core/failure.ts';
import type { FileValue } from '../../core/files/file.ts';

/** By id, a file's bytes or the reason why they cannot be had. */
export type Contents = Map<string, Uint8Array | string>;

export type MadeFile = { file: FileValue; bytes: Uint8Array<ArrayBuffer> };

export type Script = CodeRequest & { contents?: Contents };

/** `inputs` is JSON. */
export type Job = Omit<Script, 'inputs'> & { inputs: string; region?: Region };

/** The wrapper shares line 1 with the code, so that line numbers need no correction. */
export function wrapScript(code: string): string {
  return `(inputs, __ended) => async function () {${code}\n;return __ended}`;
}

/** Where to report an unclosed bracket, which is noticed only in the wrapper. */
export function lastLineOf(code: string): number {
  return code.trimEnd().split('\n').length;
}

export type Log = Extract<Progress, { type: 'log' }>;

/** `nothing` is a script that returned undefined, or ran past its last line. */
export type Outcome = (
  | { type: 'returned'; json: string; made: MadeFile[] }
  | { type: 'nothing'; ranToEnd: boolean }
  | { type: 'failed'; failure: Failure }
) & {
  entropy?: Entropy;
};

/** QuickJS, and the script that sets it up. */
export type Engine = { compiled: WebAssembly.Module; prelude: string };

/** A worker gets the engine once, then one job at a time. */
export type ToWorker = { engine: Engine } | Job;

export type FromWorker = Outcome | Log | { type: 'ready' } | { type: 'unused' } | { type: 'crashed'; reason: string };

/** Matches a script that may spend its time waiting. */
export const setsTimer = /\bset(Timeout|Interval)\b/;
