import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import type { Context, MiddlewareHandler } from 'hono';
import { ownHost } from '../adapters/http/own-host.ts';
import { newId } from '../core/new-id.ts';
import { visitorHeader } from '../runtime/app/wire.ts';
import type { Caller } from './allowance.ts';
import { errors } from './errors.ts';
import { toOrigin, type HandlerOptions } from './options.ts';
import { Refusal } from './refusal.ts';

/** `address` comes from the command's own listener. */
export type Served = { Bindings: { address?: string } | undefined };

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
const hostOf = ({ req }: Context): string => req.header('host') ?? new URL(req.url).host;

/** Decides who a request is from, and whether it may come in. */
export class Door {
  readonly origins: string[];
  private readonly tokenDigest: Buffer | undefined;

  constructor(private readonly options: HandlerOptions) {
    this.origins = (options.allowOrigins ?? []).map(toOrigin);
    this.tokenDigest = options.token === undefined ? undefined : digest(options.token);
  }

  /** For every request: checks `Host`, and answers the browsers of the allowed sites. */
  readonly outer: MiddlewareHandler<Served> = async (c, next) => {
    if (!this.tokenDigest && !ownHost.test(hostOf(c))) throw new Refusal(403, errors.foreignHost());
    const origin = c.req.header('origin');
    if (origin === undefined) return next();
    const isAllowed = this.origins.includes(origin);
    if (c.req.method === 'OPTIONS') {
      if (!isAllowed) throw new Refusal(403, errors.foreignSite());
      c.res = c.body(null, 204, {
        'access-control-allow-methods': 'GET, POST, DELETE',
        'access-control-allow-headers': c.req.header('access-control-request-headers') ?? '',
        'access-control-max-age': '600',
      });
    } else await next();
    if (!isAllowed) return;
    c.header('access-control-allow-origin', origin);
    c.header('access-control-expose-headers', `${visitorHeader}, Retry-After`);
    c.header('vary', 'Origin');
  };

  /** Throws unless it is the owner or, where `visitors` may come, one of them. A new visitor is given an id. */
  admit(c: Context<Served>, visitors: boolean): Caller {
    const [, bearer] = /^bearer +(\S+)$/i.exec(c.req.header('authorization') ?? '') ?? [];
    if (this.tokenDigest && bearer !== undefined) {
      if (timingSafeEqual(digest(bearer), this.tokenDigest)) return {};
      throw new Refusal(401, errors.token());
    }
    if (this.tokenDigest && !(visitors && this.options.public)) throw new Refusal(401, errors.token());
    if (this.isFromAnotherSite(c)) throw new Refusal(403, errors.foreignSite());
    if (!this.tokenDigest) return {};

    const given = c.req.header(visitorHeader) ?? '';
    const [claimed = ''] = given.split('.');
    const visitor = timingSafeEqual(digest(given), digest(this.signed(claimed))) ? claimed : newId(26);
    c.header(visitorHeader, this.signed(visitor));
    return { visitor, address: this.options.addressOf?.(c.req.raw) ?? c.env?.address };
  }

  private isFromAnotherSite(c: Context): boolean {
    const origin = c.req.header('origin');
    if (origin !== undefined && this.origins.includes(origin)) return false;
    // A browser's own word holds behind a proxy that changes `Host`, and for a GET, which has no `Origin`.
    const site = c.req.header('sec-fetch-site');
    if (site !== undefined) return site !== 'same-origin' && site !== 'none';
    return origin !== undefined && !(URL.canParse(origin) && new URL(origin).host === hostOf(c));
  }

  /** Any process with the same token can check it. Flows see the id, and never its signature. */
  private signed(id: string): string {
    const signature = createHmac('sha256', this.options.token ?? '')
      .update(`visitor ${id}`)
      .digest('base64url');
    return `${id}.${signature}`;
  }
}
