import type { ToolSpec } from '../../../core/agent/message.ts';
import { type Json, isObject } from '../../../core/json.ts';
import { amountsIn, withDigits, formatted } from './amounts.ts';
import {
  bullets,
  call,
  find,
  plain,
  type Call,
  type Reply,
  type Scene,
  type Script,
  fieldList,
  numberIn,
} from './scene.ts';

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

export const validatorName = /(?:validate|check)_?order|order_?validat/i;

export const orderValidation: Script = (scene) => {
  const validator = scene.tool(validatorName);
  if (!validator || !mentionsOrder(scene.text)) return undefined;
  const order = currentOrder(scene.said);
  if (!order.orderId || order.total === undefined)
    return scene.answer('Please give me the order number and its total.', '请告诉我订单号和订单金额。');
  const verdict = scene.result(validator);
  if (verdict === undefined) {
    const next = callWithOrder(validator, order);
    return scene.act('The order must be validated before I confirm it.', '确认订单之前，需要先校验。', next);
  }
  const [id, total] = [plain(order.orderId), formatted(order.total)];
  const confirmation = scene.say(
    `Order **${id}**, total ${total}, is valid and can be processed.`,
    `订单 **${id}**（金额 ${total}）校验通过，可以处理。`,
  );
  return rejection(scene, validator, verdict, order) ?? { text: confirmation };
};

export function callWithOrder(tool: ToolSpec, order: Order): Call {
  return call(
    tool,
    [/total|amount/i, order.total],
    [/customer/i, order.customerId],
    [/weight/i, order.weightKg],
    [/express/i, order.express ?? false],
    [/order|^id$/i, order.orderId],
  );
}

/** The answer when the validator did not pass the order. */
export function rejection(scene: Scene, validator: ToolSpec, verdict: Json, order: Order): Reply | undefined {
  const isValid = find(verdict, 'isValid') ?? find(verdict, 'valid') ?? verdict;
  if (isValid === true) return undefined;
  if (isValid !== false) return scene.cannotFinish(validator, verdict);
  const id = plain(order.orderId);
  const lead = scene.say(`Order **${id}** cannot be processed.`, `订单 **${id}** 未通过校验，无法处理。`);
  return { text: `${lead}\n\n${bullets(find(verdict, 'errors'))}`.trim() };
}

const aboutAccount =
  /account|customer|member|tier|level|points|profile|order|who am i|账[户号]|客户|会员|等级|积分|订单|资料/i;

export const customerLookup: Script = (scene) => {
  const lookup = scene.tool(/customer/i);
  if (!lookup || !aboutAccount.test(scene.text)) return undefined;
  const record = scene.result(lookup);
  if (record === undefined) {
    const next = callWithOrder(lookup, currentOrder(scene.said));
    return scene.act("The answer is in this customer's record.", '需要查询这位客户的资料。', next);
  }
  if (!isObject(record) || find(record, 'error')) return scene.cannotFinish(lookup, record);
  return { text: `${scene.say('Here is your account:', '你的账户信息如下：')}\n\n${fieldList(record)}` };
};

export const fraudCheck: Script = (scene) => {
  const check = scene.tool(/fraud/i);
  if (!check || !mentionsOrder(scene.text)) return undefined;
  const order = currentOrder(scene.said);
  if (!order.customerId || order.total === undefined) {
    return {
      text: scene.say("Please give me the customer's id and the order's total.", '请告诉我客户编号和订单金额。'),
    };
  }
  const report = scene.result(check);
  if (report === undefined) {
    const next = callWithOrder(check, order);
    return scene.act('The fraud check will score this order.', '用风控检查给这笔订单评分。', next);
  }
  const score = numberIn(report, 'score');
  if (score === undefined) return scene.cannotFinish(check, report);
  const advice = plain(find(report, 'recommendation'));
  const lead = scene.say(
    `Risk score **${score}**. Recommendation: **${advice}**.`,
    `风险评分 **${score}**，建议：**${advice}**。`,
  );
  return { text: `${lead}\n\n${bullets(find(report, 'flags')) || scene.say('No flags.', '未发现风险项。')}` };
};
