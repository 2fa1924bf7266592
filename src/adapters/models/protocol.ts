import type { ModelReply, ModelRequest, Progress } from '../../core/engine/host.ts';
import type { JsonObject } from '../../core/json.ts';
import type { ReplyContext } from './accumulator.ts';
import type { Ending, Listener } from './exchange.ts';
import type { Turn } from './history.ts';
import type { Dialect } from './presets.ts';

export interface ReplyReader extends Listener {
  /** What tells the server's make: the answer's `system_fingerprint`, or on the Responses API its id. */
  readonly fingerprint: string;
  /** How the server said that the answer ended, in its own words. */
  readonly reason: string;
  /** Throws unless the answer is whole. */
  finish(ending: Ending, context: ReplyContext): ModelReply;
}

/** One of the two APIs: how to write a request and how to read its answer. */
export interface Protocol {
  path: string;
  /** The connection's `extra` fields replace what Tabloom sends by default, and give way to the node's settings. */
  body(request: ModelRequest & { model: string }, turns: Turn[], dialect: Dialect, extra: JsonObject): JsonObject;
  reader(report: (progress: Progress) => void): ReplyReader;
}
