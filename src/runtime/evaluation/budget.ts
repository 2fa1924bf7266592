import type { Connection } from '../../adapters/models/connection.ts';
import { presetOf } from '../../adapters/models/presets.ts';
import { addUp, chargeOf, type Pricer, type Spending } from '../../adapters/models/prices.ts';
import type { Host } from '../../core/engine/host.ts';
import { fatalError, findCause, FlowError, type Failure } from '../../core/failure.ts';
import { errors } from './errors.ts';

/** Counts what an evaluation really spends, and refuses every model request once that has reached the cap. */
export class Budget {
  spent: Spending = addUp([]);
  requests = 0;
  /** Why nothing more may be spent. */
  private fault: Failure | undefined;

  constructor(
    private readonly price: Pricer,
    private readonly cap?: number,
  ) {}

  /** Set once a request has been refused. */
  stoppedBy: Failure | undefined;

  /** Whether a run or a judge failed because its request was refused here. */
  cut(failure: Failure): boolean {
    return this.stoppedBy !== undefined && findCause(failure, this.stoppedBy.code) !== undefined;
  }

  /** Throws if there is a cap, and it could not be kept with this model. */
  assertPriced(connection: Connection, model: string): void {
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
    if (this.cap !== undefined && this.price({ model, provider: presetOf(connection).id, usage }).cost === null)
      throw new FlowError(errors.noPrice({ model }));
  }

  around(host: Host): Host {
    const { cap } = this;
    const model: Host['model'] = async (request, context) => {
      if (cap !== undefined && (this.spent.cost ?? 0) >= cap) this.fault ??= errors.capReached({ cap });
      if (this.fault) throw fatalError((this.stoppedBy = this.fault));
      const reply = await host.model(request, context);
      const spending = this.price(chargeOf(request, reply));
      this.requests++;
      this.spent = addUp([this.spent, spending]);
      if (cap !== undefined && spending.cost === null)
        this.fault ??= errors[reply.usage ? 'noPrice' : 'noUsage']({ model: reply.model });
      return reply;
    };
    return { ...host, model };
  }
}
