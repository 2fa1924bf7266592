import { isObject } from '../../../core/json.ts';
import { readOrder } from './order.ts';
import { call, fieldList, find, plain, type Script } from './scene.ts';

const aboutRefund = /refund|money back|退款|退钱/i;
const introduction = /\b(?:[Ii]['’]m|[Ii] am|[Mm]y name is) (\p{Lu}\p{L}+)|我叫(?!什么|啥)\s*(\p{L}+)/u;
const aboutMemory = /remember|my name|who am i|^(?:hi|hello)\b|记得|我叫什么|我是谁|^你好/i;

export const frontDesk: Script = (scene) => {
  const [refunds, remember] = [/^to_refunds/, /^remember/].map((name) => scene.tool(name));
  if (!refunds || !remember) return undefined;
  const given = introduction.exec(scene.text)?.slice(1).find(Boolean);
  const calls = [
    ...(given && scene.result(remember) === undefined ? [call(remember, [/key/, 'name'], [/value/, given])] : []),
    ...(aboutRefund.test(scene.text) && scene.result(refunds) === undefined ? [call(refunds)] : []),
  ];
  if (calls.length > 0)
    return scene.act('I note who this is, and pass refunds on.', '记下顾客是谁，退款则转交专员。', ...calls);
  if (!given && !aboutMemory.test(scene.text)) return undefined;
  // The template puts what is remembered into the system prompt.
  const name = given ?? /"name": ?"([^"]+)"/.exec(scene.request.system)?.[1];
  return name
    ? scene.answer(`You are **${plain(name)}**. How can I help?`, `你是**${plain(name)}**。有什么可以帮你？`)
    : scene.answer('We have not met yet. What is your name?', '我们还不认识。请问你叫什么？');
};

export const refundDesk: Script = (scene) => {
  const [back, ask, refund] = [/^hand_back$/, /which_order/, /^refund/].map((name) => scene.tool(name));
  if (!back || !ask || !refund) return undefined;
  const named = readOrder(scene.text).orderId;
  if (!named && !aboutRefund.test(scene.text))
    return scene.act('This is not about a refund.', '这与退款无关。', call(back));
  const reply = scene.result(ask);
  if (!named && reply === undefined)
    return scene.act('I need to know which order.', '需要先知道是哪个订单。', call(ask));
  const orderId = named ?? find(reply, 'orderId');
  if (orderId === undefined) return scene.cannotFinish(ask, reply ?? null);
  const receipt = scene.result(refund);
  if (receipt === undefined)
    return scene.act('Now I can refund it.', '现在可以退款了。', call(refund, [/order/i, orderId]));
  if (!isObject(receipt) || find(receipt, 'error')) return scene.cannotFinish(refund, receipt);
  const lead = scene.say(`I asked for a refund of **${plain(orderId)}**:`, `已为订单 **${plain(orderId)}** 申请退款：`);
  return { text: `${lead}\n\n${fieldList(receipt)}` };
};
