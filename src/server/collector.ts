import { toOtlp } from '../adapters/otel/otlp.ts';
import type { Trace } from '../core/engine/trace.ts';
import { toFailure } from '../core/failure.ts';
import { listOf, type Json } from '../core/json.ts';
import type { Clean } from '../runtime/recording/tape.ts';
import type { HandlerOptions } from './options.ts';

const batchMs = 500;
const batchSize = 100;
const mostRequests = 8;
const patienceMs = 10_000;

/** Sends traces to an OpenTelemetry collector in batches. A collector that is slow or away loses traces, and delays no run. */
export class Collector {
  private batch: Json[] = [];
  private timer: NodeJS.Timeout | undefined;
  private readonly sending = new Set<Promise<void>>();

  constructor(
    private readonly target: NonNullable<HandlerOptions['otlp']>,
    private readonly clean: Clean,
    private readonly log: (line: string) => void,
  ) {}

  add(trace: Trace, conversationId: string | null): void {
    this.batch.push(...listOf(this.clean(toOtlp(trace, conversationId ?? undefined)).resourceSpans));
    if (this.batch.length >= batchSize) void this.flush();
    else this.timer ??= setTimeout(() => void this.flush(), batchMs);
  }

  async flush(): Promise<void> {
    clearTimeout(this.timer);
    const { batch } = this;
    [this.batch, this.timer] = [[], undefined];
    if (batch.length > 0) {
      const sent: Promise<void> = this.send(batch)
        .catch((error: unknown) =>
          this.log(`${batch.length} traces did not reach the collector: ${toFailure(error).message}`),
        )
        .finally(() => this.sending.delete(sent));
      this.sending.add(sent);
    }
    await Promise.all(this.sending);
  }

  private async send(resourceSpans: Json[]): Promise<void> {
    if (this.sending.size >= mostRequests) throw new Error('it has yet to answer for earlier ones.');
    const response = await fetch(this.target.url, {
      method: 'POST',
      headers: { ...this.target.headers, 'content-type': 'application/json' },
      body: JSON.stringify({ resourceSpans }),
      signal: AbortSignal.timeout(patienceMs),
    });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`it answered ${response.status}.`);
  }
}
