import {
  auth,
  extractWWWAuthenticateParams,
  OAuthError,
  refreshAuthorization,
  RegistrationRejectedError,
  type AuthorizationServerMetadata,
  type FetchLike,
  type OAuthClientInformationMixed,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type OAuthTokens,
} from '@modelcontextprotocol/client';
import { config } from 'zod/mini';
import { FlowError, toFailure } from '../../core/failure.ts';
import { limits } from '../../core/limits.ts';
import { newId } from '../../core/new-id.ts';
import { readBody } from '../http/body.ts';
import type { Network } from '../http/network.ts';
import { fetchOutbound, withDeadline } from '../http/outbound.ts';
import { redact } from '../http/redact.ts';
import { errors } from './errors.ts';

// The MCP client's zod would compile its parsers with `new Function`, which the page's policy forbids.
config({ jitless: true });

/** What renews an access token. It is fixed at sign-in, so a server cannot later steer the refresh token elsewhere. */
export interface Grant {
  id: string;
  issuer: string;
  metadata?: AuthorizationServerMetadata;
  client: OAuthClientInformationMixed;
  resource?: string;
  refreshToken?: string;
}

export type Access = { token: string; grant: Grant };

export interface SignInRequest {
  /** The server's WWW-Authenticate header, if it could be read. */
  challenge: string;
  redirectUrl: string;
  /** Unset to register a client. */
  clientId?: string;
  /** Shows the user a page, and gives the query with which they come back under that state. */
  visit: (page: URL, state: string) => Promise<URLSearchParams>;
}

const isLoopback = ({ hostname }: URL): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);

/** The addresses come from the server. Only one on the user's own machine may name that machine, or do without TLS. */
function checked(address: string | URL, server: URL): URL {
  const url = new URL(address);
  if (isLoopback(url) ? isLoopback(server) && /^https?:$/.test(url.protocol) : url.protocol === 'https:') return url;
  throw new FlowError(
    errors.unsafeAddress({ origin: server.origin, address: url.host ? `${url.protocol}//${url.host}` : url.protocol }),
  );
}

/** Goes the way of every other request. Stop does not cancel it, since a refresh that is cut off loses its new token. */
function fetchFor(network: Network, server: URL): FetchLike {
  // A redirect must not take a code or a token with it. The probe after a failure has neither, and a browser refuses it
  // unless it follows redirects.
  const staying: Network = {
    ...network,
    fetch: (url, init) =>
      (network.fetch ?? fetch)(url, init?.mode === 'no-cors' ? init : { ...init, redirect: 'manual' }),
  };
  return async (address, { method = 'GET', headers, body } = {}) => {
    const url = checked(address, server);
    const outgoing = {
      method,
      headers: Object.fromEntries(new Headers(headers)),
      body: body instanceof URLSearchParams ? body.toString() : body,
    };
    try {
      return await withDeadline(url, limits.httpMs, new AbortController().signal, async (signal) => {
        const response = await fetchOutbound(body ? staying : network, url, { ...outgoing, signal });
        if (response.type === 'opaqueredirect') throw new Error(`${url.origin} answered with a redirect.`);
        const bytes = await readBody(response, url);
        return new Response(bytes.length > 0 ? bytes : null, response);
      });
    } catch (error) {
      // Discovery tries several places, and goes on to the next only after fetch's own kind of error.
      throw body ? error : new TypeError(toFailure(error).message);
    }
  };
}

function failed(error: unknown, { origin }: URL, secrets: string[] = []): FlowError {
  return error instanceof FlowError
    ? error
    : new FlowError(redact(errors.signIn({ origin, reason: toFailure(error).message }), secrets));
}

/** The authorisation code flow with PKCE, from discovery to the tokens. */
export async function signIn(
  network: Network,
  server: URL,
  { challenge, redirectUrl, clientId, visit }: SignInRequest,
): Promise<Access> {
  const state = newId(32);
  const kept: {
    client?: OAuthClientInformationMixed;
    found?: OAuthDiscoveryState;
    resource?: string;
    verifier?: string;
    page?: URL;
    tokens?: OAuthTokens;
  } = { client: clientId ? { client_id: clientId } : undefined };
  const provider: OAuthClientProvider = {
    redirectUrl,
    clientMetadata: {
      client_name: 'Tabloom',
      redirect_uris: [redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    state: () => state,
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void (kept.client = client),
    discoveryState: () => kept.found,
    saveDiscoveryState: (found) => void (kept.found = found),
    saveResourceUrl: (resource) => void (kept.resource = resource),
    codeVerifier: () => kept.verifier ?? '',
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    tokens: () => undefined,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    redirectToAuthorization: (page) => void (kept.page = page),
  };
  try {
    const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(
      new Response(null, { headers: { 'www-authenticate': challenge } }),
    );
    const options = {
      serverUrl: checked(server, server),
      resourceMetadataUrl,
      scope,
      fetchFn: fetchFor(network, server),
    };
    await auth(provider, options);
    const back = await visit(checked(kept.page ?? '', server), state);
    const authorizationCode = back.get('code');
    if (back.get('state') !== state) throw new Error('The answer belongs to another sign-in.');
    if (!authorizationCode) throw new Error(back.get('error_description') ?? back.get('error') ?? 'No code came back.');
    await auth(provider, { ...options, authorizationCode, iss: back.get('iss') ?? undefined });
    const { client, found, resource, tokens } = kept;
    if (!client || !found || !tokens) throw new Error('No token came back.');
    const { authorizationServerUrl: issuer, authorizationServerMetadata: metadata } = found;
    const grant = { id: newId(16), issuer, metadata, client, resource, refreshToken: tokens.refresh_token };
    return { token: tokens.access_token, grant };
  } catch (error) {
    const metadata = kept.found?.authorizationServerMetadata;
    const isRefused =
      error instanceof RegistrationRejectedError || !(error instanceof FlowError || metadata?.registration_endpoint);
    if (!metadata || kept.client || !isRefused) throw failed(error, server);
    throw new FlowError(errors.needsClient({ origin: server.origin, reason: toFailure(error).message }));
  }
}

/** Undefined if the grant has ended. Throws if that is not known, as when its server cannot be reached. */
export async function renew(network: Network, server: URL, grant: Grant): Promise<Access | undefined> {
  const { issuer, metadata, client: clientInformation, resource, refreshToken } = grant;
  if (!refreshToken) return undefined;
  try {
    const fetchFn = fetchFor(network, server);
    const tokens = await refreshAuthorization(issuer, { metadata, clientInformation, refreshToken, resource, fetchFn });
    return { token: tokens.access_token, grant: { ...grant, refreshToken: tokens.refresh_token } };
  } catch (error) {
    if (error instanceof OAuthError && /^(invalid_grant|invalid_client|unauthorized_client)$/.test(error.code))
      return undefined;
    throw failed(error, server, [refreshToken]);
  }
}

/** Asks the authorisation server to end a grant, if it offers that. */
export async function revoke(network: Network, server: URL, { token, grant }: Access): Promise<void> {
  const {
    metadata,
    client: { client_id, client_secret },
    refreshToken = token,
  } = grant;
  const endpoint = metadata && 'revocation_endpoint' in metadata && metadata.revocation_endpoint;
  if (typeof endpoint !== 'string') return;
  await fetchFor(network, server)(endpoint, {
    method: 'POST',
    headers: { 'content-type': 'application/x-www-form-urlencoded' },
    body: new URLSearchParams({ token: refreshToken, client_id, ...(client_secret && { client_secret }) }),
  });
}
