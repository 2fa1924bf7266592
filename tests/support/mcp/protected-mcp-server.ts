import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import Provider from 'oidc-provider';
import { startAskingServer } from './asking-mcp-server.ts';

/**
 * An MCP server behind a real authorisation server, both on loopback, with refresh tokens that rotate. Its one user
 * agrees to everything. With `redirectUrl`, nobody can register, and there is only the client `typed`.
 */
export async function startProtectedServer({ redirectUrl = '' } = {}) {
  const http = createServer();
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  const tokens: string[] = [];
  const expired = new Set<string>();
  /** The grant type of each request for a token that succeeded. */
  const grants: string[] = [];
  /** What the MCP server says of its sign-in. */
  const metadata = { authorization_servers: [issuer], scopes_supported: ['tools'] };

  const mcp = await startAskingServer('modern', async ({ url, headers }) => {
    const { origin, pathname } = new URL(url);
    if (pathname === '/about') return Response.json({ resource: `${origin}/mcp`, ...metadata });
    const token = headers.get('authorization')?.replace('Bearer ', '') ?? '';
    if (!expired.has(token) && (await provider.AccessToken.find(token))?.aud === `${origin}/mcp`) return undefined;
    const challenge = `Bearer resource_metadata="${origin}/about"`;
    return new Response(null, { status: 401, headers: { 'www-authenticate': challenge } });
  });

  const typed = { client_id: 'typed', redirect_uris: [redirectUrl], token_endpoint_auth_method: 'none' };
  const provider = new Provider(issuer, {
    clients: redirectUrl ? [{ ...typed, grant_types: ['authorization_code', 'refresh_token'] }] : [],
    scopes: ['openid', 'offline_access', 'tools'],
    cookies: { keys: ['only for this test'] },
    clientBasedCORS: () => true,
    rotateRefreshToken: true,
    findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    ttl: { AccessToken: 600, RefreshToken: 600, Grant: 600, Interaction: 600, Session: 600 },
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: !redirectUrl },
      revocation: { enabled: true },
      resourceIndicators: { getResourceServerInfo: (_context, audience) => ({ scope: 'tools', audience }) },
    },
  });
  provider.on('grant.success', ({ oidc, body }) => {
    grants.push(oidc.params.grant_type);
    tokens.push(body.access_token, body.refresh_token);
  });
  const callback = provider.callback();
  http.on('request', async (request, response) => {
    response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
    if (request.url === '/reg') {
      // The provider has no CORS for registration, which a server that is meant for pages adds.
      response.setHeader('Access-Control-Allow-Origin', '*').setHeader('Access-Control-Allow-Headers', '*');
      if (request.method === 'OPTIONS') return response.writeHead(204).end();
    }
    if (!request.url?.startsWith('/interaction/')) return callback(request, response);
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId: 'ada', clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    grant.addResourceScope(mcp.url, 'tools');
    const result = { login: { accountId: 'ada' }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  });

  return {
    ...mcp,
    metadata,
    tokens,
    grants,
    /** Makes the MCP server refuse the access tokens so far. */
    expire: () => tokens.forEach((token) => expired.add(token)),
    isAlive: async (refreshToken: string) => Boolean(await provider.RefreshToken.find(refreshToken)),
    stopIssuer: () => http.close().closeAllConnections(),
    close: () => {
      mcp.close();
      http.close().closeAllConnections();
    },
  };
}
