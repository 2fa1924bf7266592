import { loadPricer, type Price, type Pricer } from '../../adapters/models/prices.ts';
import { cached } from '../../core/cached.ts';
import { currentSettings } from './store.ts';

const pricers = new WeakMap<Price[], Promise<Pricer>>();

/** The prices in Settings, over the list that ships with the page. */
export async function currentPricer(): Promise<Pricer> {
  const { prices } = await currentSettings();
  return cached(pricers, prices, () => loadPricer(prices));
}
