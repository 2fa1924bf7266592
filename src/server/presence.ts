import { setTimeout as sleep } from 'node:timers/promises';
import type { Shelf } from '../adapters/store/shelf.ts';
import { newId } from '../core/new-id.ts';

/** A process, and the number of one of its pieces of work. */
export type Holder = [process: string, job: number];

/** All jobs up to `issued` have ended, but for those that are `live`. */
type Lease = { issued: number; live: number[] };

const leaseMs = 10_000;
const renewMs = 1000;

/**
 * Tells every process which runs are still being run, through one lease for each process that it renews while it has
 * any. A run that says `running` without a lease was interrupted. Requests to stop a run travel the same way.
 */
export class Presence {
  private readonly id = newId(16);
  private readonly leases: Shelf;
  private readonly stops: Shelf;
  private readonly live = new Map<number, () => void>();
  /** The processes that were waited for in vain. */
  private readonly gone = new Set<string>();
  private issued = 0;
  private renewedAt = 0;
  private renewing: Promise<void> | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(shelf: (name: string, keepMs: number) => Shelf) {
    this.leases = shelf('processes', leaseMs);
    this.stops = shelf('stops', leaseMs);
  }

  /** Begins a job, which `stop` ends early. Await `announce` before its holder is stored. */
  enter(stop: () => void): Holder {
    this.live.set(++this.issued, stop);
    return [this.id, this.issued];
  }

  leave([, job]: Holder): void {
    this.live.delete(job);
  }

  async announce(): Promise<void> {
    // A store that is away fails the requests that need it. The next tick tries again.
    this.timer ??= setInterval(() => void this.tick().catch(() => undefined), renewMs).unref();
    if (Date.now() - this.renewedAt > leaseMs / 2) await this.renew();
  }

  async isAlive([process, job]: Holder = ['', 0]): Promise<boolean> {
    if (process === this.id) return this.live.has(job);
    const text = process && (await this.leaseOf(process));
    if (!text) return false;
    const { issued, live } = JSON.parse(text) as Lease;
    return job > issued || live.includes(job);
  }

  async stop(holder: Holder): Promise<void> {
    if (holder[0] === this.id) this.live.get(holder[1])?.();
    else await this.stops.set(holder.join('-'), '1');
  }

  stopAll(): void {
    for (const stop of this.live.values()) stop();
  }

  /** A lease also runs out while the store is away, so its process gets the time to renew it. */
  private async leaseOf(process: string): Promise<string | undefined> {
    const until = Date.now() + 2 * renewMs;
    for (;;) {
      const text = await this.leases.get(process);
      if (text) this.gone.delete(process);
      else if (Date.now() > until) this.gone.add(process);
      if (text || this.gone.has(process)) return text;
      await sleep(renewMs / 10);
    }
  }

  private renew(): Promise<void> {
    const [lease, now] = [{ issued: this.issued, live: [...this.live.keys()] } satisfies Lease, Date.now()];
    return (this.renewing ??= this.leases
      .set(this.id, JSON.stringify(lease))
      .then(() => void (this.renewedAt = now))
      .finally(() => (this.renewing = undefined)));
  }

  private async tick(): Promise<void> {
    if (this.live.size === 0) {
      clearInterval(this.timer);
      this.timer = undefined;
      return;
    }
    await this.renew();
    for (const key of await this.stops.keys(1000)) {
      const [process, job] = key.split('-');
      if (process === this.id) this.live.get(Number(job))?.();
    }
  }
}
