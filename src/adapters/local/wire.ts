import type { Failure } from '../../core/failure.ts';

/** What the command and the page that it serves agree on. */

/** The command's own endpoints lie under this path. */
export const localPath = '/local';

/** Carries the token. No request of a flow may have this header. */
export const tokenHeader = 'tabloom-token';

/** The first line of a request that the page passes on; its body follows. `to` is a URL, or a local MCP server's name. */
export type PassedRequest = { to: string; method: string; headers: [string, string][]; follow: boolean };

/** Carries a `PassedAnswer`, as percent-encoded JSON. The body is the server's own. */
export const answerHeader = 'tabloom-answer';

export type PassedAnswer = { status: number; headers: [string, string][]; url: string } | { failure: Failure };

/** The body of every refusal and failure of these endpoints. */
export type LocalRefusal = { error: string };
