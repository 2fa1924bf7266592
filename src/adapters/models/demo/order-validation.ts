import type { ToolSpec } from '../../../core/agent/message.ts';
import type { Json } from '../../../core/json.ts';
import { formatted } from './amounts.ts';
import { currentOrder, mentionsOrder, type Order } from './order.ts';
import { bullets, call, find, plain, type Call, type Move, type Scene, type Script } from './scene.ts';

export const validatorName = /(?:validate|check)_?order|order_?validat/i;

export const orderValidation: Script = (scene) => {
  const validator = scene.tool(validatorName);
  if (!validator || !mentionsOrder(scene.text)) return undefined;
  const order = currentOrder(scene.said);
  if (!order.orderId || order.total === undefined) {
    return { text: scene.say('Please give me the order number and its total.', '请告诉我订单号和订单金额。') };
  }
  const verdict = scene.result(validator);
  if (verdict === undefined) {
    return {
      reasoning: scene.say('The order must be validated before I confirm it.', '确认订单之前，需要先校验。'),
      calls: [callWithOrder(validator, order)],
    };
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
export function rejection(scene: Scene, validator: ToolSpec, verdict: Json, order: Order): Move | undefined {
  const isValid = find(verdict, 'isValid') ?? find(verdict, 'valid') ?? verdict;
  if (isValid === true) return undefined;
  if (isValid !== false) return scene.setback(validator, verdict);
  const id = plain(order.orderId);
  const lead = scene.say(`Order **${id}** cannot be processed.`, `订单 **${id}** 未通过校验，无法处理。`);
  return { text: `${lead}\n\n${bullets(find(verdict, 'errors'))}`.trim() };
}
