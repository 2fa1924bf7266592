import type { ToolSpec } from '../../../core/agent/message.ts';
import { isObject } from '../../../core/json.ts';
import { formatted, tidy } from './amounts.ts';
import {
  callWithOrder,
  rejection,
  validatorName,
  currentOrder,
  mentionsOrder,
  readOrder,
  type Order,
} from './order.ts';
import { fieldList, find, numberIn, type Reply, type Scene, type Script } from './scene.ts';

const consent = /^(?:yes|ok|okay|sure)\b|\b(?:pay|go ahead|confirm)\b|^(?:好|是的|可以)|确认|付款|支付/i;
const hesitation = /\b(?:no|not|don['’]?t|cancel|wait|how|what|when|later)\b|不|别|取消|等|多少|怎么|如何|吗/i;

export const shop: Script = (scene) => {
  const [validator, shipping, payment] = [validatorName, /shipping/i, /pay/i].map((name) => scene.tool(name));
  if (!validator || !shipping || !payment) return undefined;
  const order = currentOrder(scene.said);
  const { total, orderId, weightKg } = order;
  const before = currentOrder(scene.said.slice(0, -1));
  const isChanged = Object.entries(readOrder(scene.text)).some(([key, value]) => before[key as keyof Order] !== value);
  const isQuoted = !isChanged && scene.remembered(shipping) !== undefined && scene.result(shipping) === undefined;
  if (
    isQuoted &&
    hesitation.test(scene.text) &&
    (consent.test(scene.text) || /^(?:no\b|cancel|不|取消)/i.test(scene.text))
  )
    return scene.answer('I will not pay until you tell me to.', '在你确认之前，我不会付款。');
  const agrees = isQuoted && consent.test(scene.text);
  if (!agrees && !mentionsOrder(scene.text)) return undefined;
  if (!orderId || total === undefined || weightKg === undefined) {
    return scene.answer(
      'Please give me the order number, its total and its weight in kg.',
      '请告诉我订单号、金额和重量（公斤）。',
    );
  }

  const [verdict, price] = [validator, shipping].map((tool) => (agrees ? scene.remembered(tool) : scene.result(tool)));
  if (verdict === undefined || price === undefined) {
    const calls = [callWithOrder(validator, order), callWithOrder(shipping, order)];
    return scene.act(
      'I can validate the order and price the shipping at once.',
      '可以同时校验订单和计算运费。',
      ...calls,
    );
  }
  const rejected = rejection(scene, validator, verdict, order);
  const cost = numberIn(price, 'cost');
  if (rejected || cost === undefined) return rejected ?? scene.cannotFinish(shipping, price);
  const due = tidy(total + cost);
  if (agrees) return pay(scene, payment, { orderId, total: due });
  const [goods, freight, sum] = [total, cost, due].map(formatted);
  return scene.answer(
    `Order **${orderId}** is valid.\n\n- Goods: ${goods}\n- Shipping: ${freight}\n- To pay: **${sum}**\n\nShall I pay it?`,
    `订单 **${orderId}** 校验通过。\n\n- 商品：${goods}\n- 运费：${freight}\n- 应付：**${sum}**\n\n现在付款吗？`,
  );
};

function pay(scene: Scene, payment: ToolSpec, order: Order): Reply {
  const receipt = scene.result(payment);
  if (receipt !== undefined) {
    if (!isObject(receipt) || find(receipt, 'error')) return scene.cannotFinish(payment, receipt);
    return { text: `${scene.say('The payment service answered:', '支付服务返回：')}\n\n${fieldList(receipt)}` };
  }
  if (isPaid(scene, payment, order)) return scene.answer('That order is already paid.', '该订单已付款。');
  const next = callWithOrder(payment, order);
  return scene.act('The customer agreed, so I pay for goods and shipping.', '顾客已确认，支付商品金额和运费。', next);
}

function isPaid(scene: Scene, payment: ToolSpec, { orderId }: Order): boolean {
  const calls = scene.request.messages.flatMap((message) => (message.role === 'assistant' && message.calls) || []);
  const latest = calls.findLast(({ name }) => name === payment.name);
  return find(scene.remembered(payment), 'status') === 'paid' && !!latest?.arguments.includes(`"${orderId}"`);
}
