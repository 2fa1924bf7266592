/** What the command and the page that it serves agree on. */

/** The command's own endpoints lie under this path. */
export const localPath = '/local';

/** Carries the token. No request of a flow may have this header. */
export const tokenHeader = 'tabloom-token';

/** The body of every refusal and failure of these endpoints. */
export type LocalRefusal = { error: string };
