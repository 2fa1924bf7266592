import { amountsIn, withDigits } from './amounts.ts';

export type Order = { orderId?: string; total?: number; customerId?: string; weightKg?: number; express?: boolean };

/** The details of an order that one message gives. */
export function readOrder(source: string): Order {
  const text = withDigits(source);
  const id = /\bORD-?\d+|(?<=#|\border (?:number |id )?|订单号?\s*)[A-Z]*-?\d[\w-]*/i.exec(text)?.[0];
  const amounts = amountsIn(id ? text.replace(id, 'ID') : text);
  const total = amounts.find(
    ({ before, after }) =>
      /(?:[$¥€£]|\b(?:total|amount)(?: is| of|:)?|(?:金额|总价|总额|合计|共)[是为：]?)$/i.test(before) ||
      /^(?:USD|dollars?|美元|元|块)/i.test(after) ||
      before + after === '',
  );
  const details: Order = {
    orderId: id?.toUpperCase(),
    total: total?.value,
    customerId: /\bC\d{3,}/i.exec(text)?.[0].toUpperCase(),
    weightKg: amounts.find(({ after }) => /^(?:kg|kilo|公斤)/i.test(after))?.value,
    express: /standard|(?:not?|without) express|普通|标准|不.?加急/i.test(text)
      ? false
      : /express|加急/i.test(text) || undefined,
  };
  return Object.fromEntries(Object.entries(details).filter(([, value]) => value !== undefined));
}

/** The order under discussion. Later messages add to it, until one names another order. */
export function currentOrder(said: string[]): Order {
  return said.map(readOrder).reduce((order, details) => {
    const isAnother = order.orderId && details.orderId && details.orderId !== order.orderId;
    return isAnother ? details : { ...order, ...details };
  }, {});
}

export function mentionsOrder(text: string): boolean {
  return /\border|订单/i.test(text) || Object.keys(readOrder(text)).length > 0;
}
