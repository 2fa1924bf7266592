import type { Addressed } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import type { Network, SignIn } from '../http/network.ts';
import { fetchOutbound, type Outgoing } from '../http/outbound.ts';
import { errors } from './errors.ts';

type Sender = Pick<Addressed, 'credential' | 'headers'>;

/** A sign-in is for one server, and an origin may have several. */
const addressOf = ({ origin, pathname }: URL): string => origin + pathname;

/** A node that brings its own authorisation never acts as the user who is signed in. */
function bringsItsOwn({ credential, headers = {} }: Sender): boolean {
  return credential !== undefined || Object.keys(headers).some((name) => name.toLowerCase() === 'authorization');
}

export function signInFor(network: Network, url: URL, sender: Sender): SignIn | undefined {
  return bringsItsOwn(sender) ? undefined : network.signIn?.(addressOf(url));
}

/** Sends a request with the user's token, if there is one. A 401 means that nothing ran, so it is sent again with a new one. */
export async function fetchAsUser(network: Network, url: URL, outgoing: Outgoing): Promise<Response> {
  const { origin } = url;
  const name = addressOf(url);
  // As a credential, the token follows no redirect.
  const sendWith = (value: string): Promise<Response> =>
    fetchOutbound(
      {
        ...network,
        credential: (asked) => (asked === name ? { value, origins: [origin] } : network.credential(asked)),
      },
      url,
      { ...outgoing, credential: { name, type: 'bearer' } },
    );
  const signIn = signInFor(network, url, outgoing);
  let response = await (signIn ? sendWith(signIn.token) : fetchOutbound(network, url, outgoing));
  const renewed = response.status === 401 && (await signIn?.renew());
  if (renewed) {
    await response.body?.cancel();
    response = await sendWith(renewed);
  }
  const { status, headers } = response;
  if (status !== 401 && status !== 403) return response;
  await response.body?.cancel();
  const challenge = headers.get('www-authenticate') ?? '';
  const failure = errors.unauthorized({ origin, status });
  const wouldHelp =
    network.signIn && !bringsItsOwn(outgoing) && (status === 401 || challenge.includes('insufficient_scope'));
  // The page makes its Sign in button from these values.
  throw new FlowError(wouldHelp ? { ...failure, values: { ...failure.values, signInAt: name, challenge } } : failure);
}
