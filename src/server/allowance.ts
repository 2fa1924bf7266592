import type { Host, ModelReply } from '../core/engine/host.ts';
import { fatalError } from '../core/failure.ts';
import { keyOf, type Archive } from './archive.ts';
import { errors } from './errors.ts';
import type { Limits } from './options.ts';
import { Refusal } from './refusal.ts';

/** Who asks. The owner has no `visitor` id. */
export interface Caller {
  visitor?: string;
  address?: string;
}

/** One customer of an IPv6 provider has a whole /64. */
function networkOf(address: string): string {
  if (address.includes('.') || !address.includes(':')) return address;
  const [head = [], tail = []] = address.split('::').map((half) => half.split(':').filter(Boolean));
  const zeros = Array<string>(Math.max(0, 8 - head.length - tail.length)).fill('0');
  return [...head, ...zeros, ...tail].slice(0, 4).join(':');
}

/** What visitors may spend, counted in the store by the minute and by the UTC day. A visitor's id costs nothing to get, so addresses and the total count too. */
export class Allowance {
  constructor(
    private readonly archive: Archive,
    private readonly limits: Limits,
  ) {}

  async admit({ visitor, address }: Caller): Promise<void> {
    if (visitor === undefined) return;
    const { visitorRequests, addressRequests } = this.limits;
    const minute = Math.floor(Date.now() / 60_000);
    const count = (who: string): Promise<number> => this.archive.minutes.count(keyOf(minute, who), 1);
    if (address !== undefined && (await count(networkOf(address))) > addressRequests)
      throw new Refusal(429, errors.tooMany());
    const [requests, isSpent] = await Promise.all([count(visitor), this.spend(visitor, 0)]);
    if (requests > visitorRequests) throw new Refusal(429, errors.tooMany());
    if (isSpent) throw new Refusal(429, errors.tokensSpent());
  }

  /** Charges each request to a model as it ends, and ends a run that asks again once the allowance is spent. */
  metered(host: Host, visitor: string): Host {
    let isSpent = false;
    const model: Host['model'] = async (request, context) => {
      if (isSpent) throw fatalError(errors.tokensSpent());
      let reply: ModelReply | undefined;
      let streamed = 0;
      const report: typeof context.report = (progress) => {
        if (progress.type === 'text' || progress.type === 'reasoning') streamed += progress.text.length;
        context.report(progress);
      };
      try {
        return (reply = await host.model(request, { ...context, report }));
      } finally {
        // A reply that is cut off reports no usage, and leaving early must not make it free.
        const isBilled = reply || streamed > 0 || context.signal.aborted;
        const guess = (): number => (isBilled ? Math.ceil((JSON.stringify(request).length + streamed) / 4) : 0);
        isSpent = await this.spend(visitor, reply?.usage?.total_tokens ?? guess()).catch(() => true);
      }
    };
    return { ...host, model };
  }

  /** Whether nothing is left after these tokens. */
  private async spend(visitor: string, tokens: number): Promise<boolean> {
    const day = Math.floor(Date.now() / 86_400_000);
    const count = (who: string): Promise<number> => this.archive.days.count(keyOf(day, who), Math.ceil(tokens));
    const [own, all] = await Promise.all([count(visitor), count('')]);
    return own >= this.limits.visitorTokens || all >= this.limits.publicTokens;
  }
}
