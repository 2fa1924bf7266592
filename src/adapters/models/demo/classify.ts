import { propertiesOf } from '../../../core/flow/json-schema.ts';
import { isObject, type JsonObject, own } from '../../../core/json.ts';
import type { Reply, Scene, Script } from './scene.ts';

const topics = {
  billing: /charg|refund|invoice|bill|payment|price|subscription|扣[款费了]|退款|发票|账单|付款|收费|订阅/gi,
  technical:
    /error|crash|bug|log ?in|password|broken|slow|load|install|报错|错误|崩溃|闪退|登录|密码|故障|打不开|卡顿/gi,
};
const urgency = /(?<!not )urgent|asap|immediately|right now|today|outage|(?<!不)(?:紧急|着急)|尽快|立即|马上|今天/i;

const praise = /love|great|good|excellent|perfect|fast|happy|recommend|works|喜欢|满意|很好|好用|不错|很快|推荐|很棒/gi;
const complaint = /broke|bad|terrible|awful|poor|\blate\b|slow|disappoint|worst|hate|坏|差|慢|失望|糟糕|难用/gi;
const deniedPraise = new RegExp(
  String.raw`(?:\bnot|n['’]t|\bnever|不)\s*(?:very |太|是很)?(?:${praise.source}|好)`,
  'gi',
);

function count(text: string, words: RegExp): number {
  return text.match(words)?.length ?? 0;
}

export const ticketRouting: Script = (scene) => {
  const { text } = scene;
  const [billing, technical] = [count(text, topics.billing), count(text, topics.technical)];
  const category = billing + technical === 0 ? 'other' : billing >= technical ? 'billing' : 'technical';
  const summary = text.trim().replace(/^(.{0,100}?(?:[.!?](?=\s|$)|[。！？])|.{0,100}).*/su, '$1');
  return structured(scene, 'category', { category, urgent: urgency.test(text), summary });
};

export const reviewSentiment: Script = (scene) => {
  const { text } = scene;
  const balance = count(text.replace(deniedPraise, ' '), praise) - count(text, complaint) - count(text, deniedPraise);
  return structured(scene, 'sentiment', { sentiment: balance > 0 ? 'positive' : balance < 0 ? 'negative' : 'neutral' });
};

/** Answers only a schema that has this label, and asks for nothing but these values. */
function structured(scene: Scene, label: string, values: JsonObject): Reply | undefined {
  const properties = propertiesOf(scene.request.outputSchema);
  const data: JsonObject = {};
  for (const [name, schema] of Object.entries(properties)) {
    const value = own(values, name);
    if (value === undefined || !isObject(schema)) return undefined;
    if (Array.isArray(schema.enum) ? !schema.enum.includes(value) : schema.type !== typeof value) return undefined;
    data[name] = value;
  }
  if (!Object.hasOwn(data, label)) return undefined;
  return { reasoning: scene.say('I go by the keywords in the text.', '根据文中的关键词判断。'), data };
}
