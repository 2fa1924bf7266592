import { addUsage, type Usage } from '../../core/agent/message.ts';
import { cached } from '../../core/cached.ts';
import type { ModelReply, ModelRequest } from '../../core/engine/host.ts';

/** The day on which the installed @pydantic/genai-prices was published. Its data holds no date of its own. */
export const priceList = { version: '0.1.13', date: '2026-10-15' };

/** A user's own price for a model, in dollars for a million tokens. Without `cachedInput`, those cost as `input`. */
export type Price = { name: string; input: number; output: number; cachedInput?: number };

/** What one model request is billed by. `asked` is the name in the request, if the reply gave another. */
export type Charge = Pick<ModelReply, 'model' | 'provider' | 'usage' | 'demo'> & { asked?: string };

/** `cost` is in dollars, and null if any part of it is unknown. */
export type Spending = { usage: Usage | null; cost: number | null };

export type Pricer = (charge: Charge) => Spending;

export function chargeOf(
  { model: asked }: Pick<ModelRequest, 'model'>,
  { model, provider, usage, demo }: ModelReply,
): Charge {
  return { model, provider, usage, ...(demo && { demo }), ...(asked && asked !== model && { asked }) };
}

/** Of a run's recorded entries, or of a span's exchanges. */
export function chargesOf(effects: readonly { effect: string; request: unknown; response?: unknown }[]): Charge[] {
  return effects.flatMap(({ effect, request, response }) =>
    effect === 'model' && response ? chargeOf(request as ModelRequest, response as ModelReply) : [],
  );
}

export function addUp(parts: readonly Partial<Spending>[]): Spending {
  const total: Spending = { usage: null, cost: 0 };
  for (const { usage, cost = null } of parts) {
    if (usage) total.usage = addUsage(total.usage, usage);
    total.cost = cost === null || total.cost === null ? null : total.cost + cost;
  }
  return total;
}

/** The list's names for the presets that it calls otherwise. It has no prices for a local server or most resellers. */
const listedAs: Record<string, string> = { kimi: 'moonshotai', zhipu: 'zhipuai' };

/** Loads the price list that ships with Tabloom. Nothing is fetched. `own` prices come first. */
export async function loadPricer(own: readonly Price[] = []): Promise<Pricer> {
  const { calcPrice, findProvider } = await import('@pydantic/genai-prices');
  const ownFor = (model = ''): Price | undefined =>
    own.find(({ name }) => name === model) ?? own.find(({ name }) => name === model.replace(/-\d{4}-?\d\d-?\d\d$/, ''));

  /** Narrowed to one model, since searching the whole list for each request would take longer than running it. */
  const listings = new Map<string, ReturnType<typeof findProvider>>();
  function listingOf(model: string, preset = 'custom'): ReturnType<typeof findProvider> {
    // A server of the user's own choice is taken to charge what the model's maker does.
    const providerId = preset === 'custom' ? undefined : (listedAs[preset] ?? preset);
    const found = calcPrice({}, model, { providerId });
    return found ? { ...found.provider, models: [found.model] } : undefined;
  }

  function costOf({ model, asked, provider: preset }: Charge, usage: Usage): number | null {
    const { prompt_tokens: input, completion_tokens: output, cache_read_tokens = 0, cache_write_tokens = 0 } = usage;
    const price = ownFor(model) ?? ownFor(asked);
    if (price) {
      const discount = cache_read_tokens * (price.input - (price.cachedInput ?? price.input));
      return (input * price.input - discount + output * price.output) / 1e6;
    }
    const provider = cached(listings, `${preset} ${model}`, () => listingOf(model, preset));
    // A model that is listed without a price is not known to be free.
    if (!provider || Object.keys(provider.models[0]?.prices ?? {}).length === 0) return null;
    const { cache_write_1h_tokens } = usage;
    const tokens = {
      input_tokens: input,
      output_tokens: output,
      cache_read_tokens,
      cache_write_tokens,
      cache_write_1h_tokens,
    };
    try {
      const found = calcPrice(tokens, model, { provider });
      // The list would take the lower price of a five-minute write for one that it lacks.
      if (!found || (cache_write_1h_tokens && !found.model_price.cache_write_1h_mtok)) return null;
      return found.total_price;
    } catch {
      // The provider's counts contradict each other.
      return null;
    }
  }

  const costs = new Map<string, number | null>();
  return (charge) => {
    const { usage, demo } = charge;
    if (demo || !usage) return { usage, cost: demo ? 0 : null };
    return { usage, cost: cached(costs, JSON.stringify(charge), () => costOf(charge, usage)) };
  };
}
