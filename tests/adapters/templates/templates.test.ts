import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { templates } from '../../../src/adapters/templates/catalogue.ts';
import chinese from '../../../public/locales/templates.zh.json';
import { loadTemplate } from '../../../src/adapters/templates/load-template.ts';
import { loadFlow, openStore, runFlow } from '../../../src/index.ts';
import { scratch } from '../../support/command.ts';
import { publicFolder, run } from '../../support/run.ts';

const server = createServer(sirv(fileURLToPath(publicFolder)));
let base;
beforeAll(async () => {
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  base = new URL(`http://127.0.0.1:${(server.address() as any).port}/`);
});
afterAll(() => void server.close());

const load = (id, language): Promise<any> => loadTemplate(id, language, base);

/** For each sample message, what its answer must hold. */
const answers = {
  currency: {
    en: ['450 USD comes to **3,164.625 CNY**', '900 EUR comes to **6,879.24 CNY**'],
    zh: ['450 USD 可兑换 **3,164.625 CNY**', '900 EUR 可兑换 **6,879.24 CNY**'],
  },
  'order-support': {
    en: ['**ORD-500**, total 299, is valid', '**ORD-501** cannot be processed.\n\n- Over the credit limit'],
    zh: ['**ORD-500**（金额 299）校验通过', '无法处理。\n\n- 超出信用额度'],
  },
  'customer-lookup': { en: ['**tier**: gold\n- **points**: 2480'], zh: ['如下：\n\n- **customerId**: C12345'] },
  'shop-assistant': { en: ['To pay: **129**', 'PAY-SAMPLE-0001'], zh: ['应付：**129**', 'PAY-SAMPLE-0001'] },
  'fraud-check': {
    en: ['**90**. Recommendation: **Decline**.\n\n- New account', '**0**. Recommendation: **Approve**'],
    zh: ['**90**，建议：**拒绝**。\n\n- 新注册的账户', '**0**，建议：**通过**'],
  },
  'ticket-routing': {
    en: ['**billing team**: I was charged twice this month.\nbilling\ntrue', '**technical team**'],
    zh: ['**账务团队**：这个月被重复扣款了。\nbilling\ntrue', '**技术团队**'],
  },
  'list-loop': {
    en: ['- **Positive**: Excellent sound\n- **Negative**: The battery is not good\n- **Neutral**: It is blue'],
    zh: ['- **好评**: 音质很棒\n- **差评**: 电池不太好\n- **中评**: 颜色是蓝色的'],
  },
  handbook: {
    en: ['public holidays.\n\nSource: sample-handbook.md › Overtime', '› Expenses'],
    zh: ['法定节假日 3 倍。\n\n来源：示例员工手册.md › 加班', '› 报销'],
  },
  paging: {
    en: ['ORD-801,ORD-803,ORD-806,ORD-808\n299\n3', 'ORD-807\n446\n3'],
    zh: ['ORD-801,ORD-803,ORD-806,ORD-808\n299\n3', 'ORD-807\n446\n3'],
  },
  'writer-critic': { en: ['Trail shoes. Every day, anywhere.'], zh: ['越野跑鞋，天天相伴。'] },
  'support-desk': {
    en: ['**ORD-803**:\n\n- **status**: refunded', 'You are **Ada**'],
    zh: ['**ORD-803** 申请退款：\n\n- **status**: refunded', '你是**小林**'],
  },
  invoice: {
    en: [
      '| Delivery | 15.00 |\n| Sum of the lines | 491.50 |\n| Printed total | 491.50 |\n\nThe lines add up',
      'cannot see pictures',
    ],
    zh: ['**Heddle Yarn Supply**, INV-2041\n\n| 项目 | USD |', '看不到图片'],
  },
  'two-models': { en: ['can answer.\nThink of an **agent**'], zh: ['能够作答。\n**智能体**就像'] },
};

describe.each(['en', 'zh'])('in %s', (language) => {
  test.each(templates)('$id answers its sample messages on the demo model', async (template) => {
    const file = await load(template.id, language);
    expect(loadFlow(file).describeProblems()).toEqual([]);
    expect(file.flows[0].name).toBe(template[language].name);
    const options = {
      demo: true,
      base: publicFolder,
      store: openStore(scratch()),
      approve: ['process_payment', 'refund_order'],
    };
    const flow = loadFlow(file);
    let conversation: any = { id: 'sample', userId: 'ada', turns: [] };
    for (const [turn, message] of template[language].messages.entries()) {
      const path = template.attachments?.[turn];
      const attached = path && { files: [new File([readFileSync(new URL(path, publicFolder))], basename(path))] };
      let result = await runFlow(flow, { ...options, ...attached, message, conversation });
      const { checkpoint, waiting } = result;
      if (waiting)
        result = await runFlow(flow, { ...options, checkpoint, answers: { [waiting[0].id]: { orderId: 'ORD-803' } } });
      expect(result.error).toBeNull();
      expect(Object.values<any>(result.output).join('\n')).toContain(answers[template.id][language][turn]);
      expect(result.usage).toBeNull();
      conversation = result.conversation;
    }
  });

  test.each(['currency', 'ticket-routing', 'list-loop', 'two-models'])('%s runs on script as it opens', async (id) => {
    const result = await run(await load(id, language), { demo: true });
    expect(result.status).toBe('succeeded');
    expect(JSON.stringify(result.events)).toContain('"demo":"scripted"');
    expect(JSON.stringify(result.events)).not.toContain('off-script');
  });

  test('currency takes three iterations, and its calculator returns 3164.625', async () => {
    const { nodes } = await run(await load('currency', language), { demo: true });
    expect(nodes.agent.output.iterations).toBe(3);
    expect(nodes.calculate.output).toBe(3164.625);
  });

  test('order support takes the order from the message and the customer from the trigger', async () => {
    const message = templates[1][language].messages[0];
    const result = await run(await load('order-support', language), { demo: true, message });
    expect(result.callsTo('validate_order')[0].inputs).toEqual({
      orderId: 'ORD-500',
      orderTotal: 299,
      customerId: 'C12345',
    });
  });
});

test('the invoice template finds a sum that is wrong', async () => {
  const text = 'Invoice no: 7\nThread 2 1.10 2.20\nNeedle 1 0.10 0.10\nTotal 2.40';
  const files = [new File([text], 'invoice.txt')];
  const { output } = await runFlow(loadFlow(await load('invoice', 'en')), { demo: true, message: '', files });
  expect(output.text).toContain('2.30 |\n| Printed total | 2.40 |\n\nThe lines do **not** add up');
});

test('the catalogue lists every template file', () => {
  expect(readdirSync(new URL('templates', publicFolder)).sort()).toEqual(
    templates.map(({ id }) => `${id}.tabloom.json`).sort(),
  );
});

test('a template that cannot be fetched is named', async () => {
  await expect(load('absent', 'en')).rejects.toThrow('"absent" could not be loaded (HTTP 404)');
});

/** Names of flows and nodes, anything with a space, and the capitalised quotations in code. */
function visibleTexts({ flows, knowledge = [] }) {
  const texts = [...flows, ...flows.flatMap(({ nodes }) => nodes), ...knowledge].map(({ name }) => name);
  JSON.stringify(flows, (key, value) => {
    if (typeof value !== 'string') return value;
    if (key === 'code')
      texts.push(...Array.from(value.matchAll(/'([A-Z\p{sc=Han}][^']*)'/gu), (match: any) => match[1]));
    else if (/\s/.test(value.replace(/\{\{.*?\}\}/g, '')) && !value.startsWith('$(')) texts.push(value);
    return value;
  });
  return texts;
}

test('every visible text has its Chinese, and the table holds nothing else', async () => {
  const textsIn = async (language) =>
    (await Promise.all(templates.map(({ id }) => load(id, language)))).flatMap(visibleTexts);
  expect((await textsIn('zh')).filter((text) => !/\p{sc=Han}/u.test(text))).toEqual([]);
  expect(new Set(await textsIn('en'))).toEqual(new Set(Object.keys(chinese)));
});
