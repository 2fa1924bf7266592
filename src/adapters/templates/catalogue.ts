import type { Language } from '../../i18n/messages.ts';

/** `messages` are things to try in the chat, in the order of one conversation. */
export type TemplateText = { name: string; summary: string; messages: readonly string[] };

/**
 * What the gallery shows before any template is fetched. The first one opens on a first visit.
 * `attachments` has the path of a file for each message.
 */
export const templates = [
  {
    id: 'currency',
    en: {
      name: 'Currency converter',
      summary: 'An agent looks up a rate over HTTP, then calculates in code.',
      messages: ['I have 450 USD. How much is that in CNY after a 3% fee?', 'And 900 EUR?'],
    },
    zh: {
      name: '汇率换算',
      summary: '智能体通过 HTTP 查询汇率，再用代码计算。',
      messages: ['我有 450 美元，扣除 3% 手续费后能换多少人民币？', '那 900 欧元呢？'],
    },
  },
  {
    id: 'order-support',
    en: {
      name: 'Order support',
      summary: 'An agent validates an order by calling a published subflow.',
      messages: ['Can you process order #ORD-500, total $299?', 'And order ORD-501, total $1,500?'],
    },
    zh: {
      name: '订单客服',
      summary: '智能体调用已发布的子工作流来校验订单。',
      messages: ['请帮我处理订单 ORD-500，金额 299 元。', '那订单 ORD-501 呢？金额 1,500 元。'],
    },
  },
  {
    id: 'customer-lookup',
    en: {
      name: 'Customer lookup',
      summary: 'A tool whose only input is fixed, so the model cannot ask for anyone else.',
      messages: ['What is my membership tier, and how many points do I have?'],
    },
    zh: {
      name: '客户查询',
      summary: '工具唯一的输入是固定值，模型无法查询其他客户。',
      messages: ['我的会员等级是什么？有多少积分？'],
    },
  },
  {
    id: 'shop-assistant',
    en: {
      name: 'Shop assistant',
      summary: 'A checkout over two turns, with a payment that waits for your approval.',
      messages: ['Order ORD-700 is $120 and weighs 2 kg. What is the total with shipping?', 'Yes, pay it.'],
    },
    zh: {
      name: '购物助手',
      summary: '两轮对话完成结账，付款前需要你批准。',
      messages: ['订单 ORD-700 金额 120 元，重 2 公斤，加上运费一共多少？', '好的，付款吧。'],
    },
  },
  {
    id: 'fraud-check',
    en: {
      name: 'Fraud check',
      summary: 'One tool that makes two requests and scores them in code.',
      messages: ['Check an order of $2,400 from customer C67890.', 'And $150 from C12345?'],
    },
    zh: {
      name: '订单风控',
      summary: '一个工具发出两次请求，再用代码评分。',
      messages: ['检查客户 C67890 的一笔 2,400 元订单。', '那客户 C12345 的 150 元订单呢？'],
    },
  },
  {
    id: 'ticket-routing',
    en: {
      name: 'Ticket routing',
      summary: 'A structured answer picks a branch, and the branches join again.',
      messages: ['I was charged twice this month. Please refund me today.', 'The app crashes when I log in.'],
    },
    zh: {
      name: '工单分流',
      summary: '根据结构化输出选择分支，再把分支汇总。',
      messages: ['这个月被重复扣款了。请今天给我退款。', '应用一登录就闪退。'],
    },
  },
  {
    id: 'list-loop',
    en: {
      name: 'Loop over a list',
      summary: 'A model judges each review in a list, several at a time.',
      messages: ['Excellent sound; The battery is not good; It is blue'],
    },
    zh: {
      name: '逐项处理列表',
      summary: '模型并行判断列表中每条评价的情感倾向。',
      messages: ['音质很棒；电池不太好；颜色是蓝色的'],
    },
  },
  {
    id: 'handbook',
    en: {
      name: 'Handbook questions',
      summary: 'An agent searches a knowledge base and names its source.',
      messages: ['How is overtime paid?', 'How do refunds work for travel?'],
    },
    zh: {
      name: '员工手册问答',
      summary: '智能体检索知识库，并注明来源。',
      messages: ['加班费怎么算？', '出差怎么报销？'],
    },
  },
  {
    id: 'two-models',
    en: {
      name: 'Two models side by side',
      summary: 'One question goes to two models at once.',
      messages: ['What is an AI agent?'],
    },
    zh: { name: '双模型对比', summary: '把同一个问题同时交给两个模型。', messages: ['什么是 AI 智能体？'] },
  },
  {
    id: 'paging',
    en: {
      name: 'Page through an API',
      summary: 'A request repeats until the last page, and expressions gather the results.',
      messages: ['C12345', 'C67890'],
    },
    zh: {
      name: '分页读取 API',
      summary: '重复请求直到最后一页，再用表达式汇总结果。',
      messages: ['C12345', 'C67890'],
    },
  },
  {
    id: 'writer-critic',
    en: {
      name: 'Writer and critic',
      summary: 'One model rewrites a slogan until another approves it.',
      messages: ['Trail shoes'],
    },
    zh: {
      name: '写手与评审',
      summary: '一个模型反复修改标语，直到另一个模型认可。',
      messages: ['越野跑鞋'],
    },
  },
  {
    id: 'support-desk',
    en: {
      name: 'Support desk',
      summary: 'A handoff, a question, a refund that waits for approval, and a memory of the customer.',
      messages: ['Hi, I am Ada. I would like a refund.', 'Do you remember my name?'],
    },
    zh: {
      name: '客服台',
      summary: '转交对话、向顾客提问、等待批准退款，并记住顾客。',
      messages: ['你好，我叫小林，我想退款。', '你还记得我的名字吗？'],
    },
  },
  {
    id: 'invoice',
    attachments: ['samples/invoices/invoice.pdf', 'samples/invoices/invoice.png'],
    en: {
      name: 'Invoice reader',
      summary: 'A model copies a PDF or a picture into fields, and code checks the sum.',
      messages: ['Does this invoice add up?', 'And this one?'],
    },
    zh: {
      name: '发票识别',
      summary: '模型把 PDF 或图片中的内容填入字段，再用代码核对金额。',
      messages: ['这张发票的金额对得上吗？', '那这一张呢？'],
    },
  },
] as const satisfies readonly ({ id: string; attachments?: readonly string[] } & Record<Language, TemplateText>)[];

export type TemplateId = (typeof templates)[number]['id'];
