import { isObject } from '../../../core/json.ts';
import { callWithOrder, currentOrder, mentionsOrder } from './order.ts';
import { bullets, fieldList, find, numberIn, plain, type Script } from './scene.ts';

const aboutAccount =
  /account|customer|member|tier|level|points|profile|order|who am i|账[户号]|客户|会员|等级|积分|订单|资料/i;

export const customerLookup: Script = (scene) => {
  const lookup = scene.tool(/customer/i);
  if (!lookup || !aboutAccount.test(scene.text)) return undefined;
  const record = scene.result(lookup);
  if (record === undefined) {
    return {
      reasoning: scene.say("The answer is in this customer's record.", '需要查询这位客户的资料。'),
      calls: [callWithOrder(lookup, currentOrder(scene.said))],
    };
  }
  if (!isObject(record) || find(record, 'error')) return scene.setback(lookup, record);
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
    return {
      reasoning: scene.say('The fraud check will score this order.', '用风控检查给这笔订单评分。'),
      calls: [callWithOrder(check, order)],
    };
  }
  const score = numberIn(report, 'score');
  if (score === undefined) return scene.setback(check, report);
  const advice = plain(find(report, 'recommendation'));
  const lead = scene.say(
    `Risk score **${score}**. Recommendation: **${advice}**.`,
    `风险评分 **${score}**，建议：**${advice}**。`,
  );
  return { text: `${lead}\n\n${bullets(find(report, 'flags')) || scene.say('No flags.', '未发现风险项。')}` };
};
