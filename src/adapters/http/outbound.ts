import type { Addressed } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import { limits } from '../../core/limits.ts';
import { tokenHeader } from '../local/wire.ts';
import { authorize } from './authorize.ts';
import { diagnose } from './diagnose.ts';
import { errors } from './errors.ts';
import { isWeb, throughRelay, type Network } from './network.ts';

export type Outgoing = Omit<RequestInit, 'headers'> &
  Pick<Addressed, 'credential' | 'slots'> & {
    headers: Record<string, string>;
    /** The bytes of the files in the body, by id. */
    contents?: ReadonlyMap<string, Blob>;
    /** Its method and headers are the author's, and nothing else would notice a body that a redirect dropped. */
    fromHttpNode?: boolean;
  };

const redirects = [301, 302, 303, 307, 308];
/** As in the Fetch standard. */
const mostRedirects = 20;
/** Safari on iOS has only the second. */
const leavingEvents = ['beforeunload', 'pagehide'];

/** Sends every HTTP and MCP request: adds the credentials, takes the relay, and names the cause of a failure. */
export async function fetchOutbound(network: Network, url: URL, outgoing: Outgoing): Promise<Response> {
  const { credential: _credential, slots: _slots, contents: _contents, fromHttpNode, ...init } = outgoing;
  const { url: target, headers, body = init.body, names } = authorize(network, url, outgoing);
  const [name] = names;
  if (headers.has(tokenHeader)) throw new FlowError(errors.ownHeader({ name: tokenHeader }));
  // A browser leaves this header out without a word, and the server would answer as if nobody were signed in.
  if (headers.has('cookie') && !new Request(url, { headers }).headers.has('cookie'))
    throw new FlowError(errors.cookie());

  // A browser cuts the requests of a page that is being left, and they fail just as CORS makes them.
  let isLeaving = false;
  const onLeave = (): void => void (isLeaving = true);
  const send = (destination: URL, request: RequestInit): Promise<Response> => {
    for (const event of leavingEvents) globalThis.addEventListener?.(event, onLeave);
    return (network.fetch ?? fetch)(destination, {
      ...init,
      headers,
      ...request,
      // A flow must not act with the user's cookies, nor tell a server which page it runs in.
      credentials: 'omit',
      referrerPolicy: 'no-referrer',
    })
      .catch(async (error: unknown) => {
        init.signal?.throwIfAborted();
        if (error instanceof FlowError) throw error;
        if (isLeaving || (error instanceof Error && error.name === 'AbortError'))
          throw new FlowError(errors.dropped({ origin: destination.origin }));
        const sent = fromHttpNode ? { method: init.method, headers } : undefined;
        throw new FlowError(await diagnose(error, destination, network, sent));
      })
      .finally(() => leavingEvents.forEach((event) => globalThis.removeEventListener?.(event, onLeave)));
  };

  let destination = throughRelay(network, target);
  const isPost = init.method === 'POST';
  if (name === undefined && !(fromHttpNode && (isPost || body))) return send(destination, { body, redirect: 'follow' });
  for (let count = 0; ; count++) {
    const response = await send(destination, { body, redirect: 'manual' });
    const { status, type } = response;
    if (type !== 'opaqueredirect' && !redirects.includes(status)) return response;
    await response.body?.cancel();
    const { origin } = url;
    if (name !== undefined) throw new FlowError(errors.redirect({ origin, name }));
    // A browser hides which redirect it was, and where to.
    if (type === 'opaqueredirect') throw new FlowError(errors.hiddenRedirect({ origin }));

    const location = response.headers.get('location') ?? '';
    const next = location && URL.canParse(location, destination) ? new URL(location, destination) : undefined;
    const values = { origin, status, location: next?.href.split('?')[0] ?? '—' };
    if (status === 303 && body) throw new FlowError(errors.seeOther(values));
    if (!next || !isWeb(next) || (isPost && status < 303) || count === mostRedirects)
      throw new FlowError(errors.bodyRedirect(values));
    if (next.origin !== destination.origin)
      for (const header of ['authorization', 'proxy-authorization', 'cookie', 'host']) headers.delete(header);
    destination = next;
    if (status === 303) return send(destination, { method: 'GET', redirect: 'follow' });
  }
}

/** Gives `work` a signal that aborts on Stop or when time is up, and leaves no timer behind. `allow` sets the time left anew. */
export async function withDeadline<T>(
  { origin }: URL,
  timeoutMs: number,
  stop: AbortSignal,
  work: (signal: AbortSignal, allow: (ms: number) => void) => Promise<T>,
): Promise<T> {
  stop.throwIfAborted();
  const controller = new AbortController();
  const onStop = (): void => controller.abort(stop.reason);
  const onTime = (): void => controller.abort(new FlowError(errors.timeout({ origin, seconds: timeoutMs / 1000 })));
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isOver = false;
  const allow = (ms: number): void => {
    clearTimeout(timer);
    if (!isOver) timer = setTimeout(onTime, Math.min(ms, limits.timerMs));
  };
  allow(timeoutMs);
  stop.addEventListener('abort', onStop);
  try {
    return await work(controller.signal, allow);
  } catch (error) {
    controller.signal.throwIfAborted();
    throw error;
  } finally {
    isOver = true;
    clearTimeout(timer);
    stop.removeEventListener('abort', onStop);
  }
}
