import { MessageCircleQuestionMark } from 'lucide-react';
import type { Field } from '../../core/flow/types.ts';
import { toText } from '../../core/json.ts';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';
import { defaultFields } from './node.ts';

const t = defineMessages({
  title: ['Ask', '询问'],
  summary: ['Asks a person, and waits for the answer', '向人提问并等待回答'],
  approval: [
    'Asks for a decision. For a tool, turn on “Ask me before each call”',
    '请人做决定。对于工具，请开启“每次调用前需我批准”',
  ],
  question: ['Question', '问题'],
  description: [
    'Ask the user a question, and wait for the answer. Use it for what only they can know.',
    '向用户提问并等待回答。用于只有用户才知道的信息。',
  ],
});

export const view: KindView = {
  icon: MessageCircleQuestionMark,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'logic',
  keywords: '询问 question human person user wait pause confirm clarify 提问 人工 等待 暂停 确认',
  hints: () => [{ keywords: 'approval approve review 审批 批准 审核', description: t('approval') }],
  asTool: 'also',
  initial: (role) => ({
    config: { fields: defaultFields() },
    ...(role === 'tool' && { tool: { name: 'ask_user', description: t('description') } }),
  }),
  wire: (question) => ({ inputs: { question } }),
  lines: ({ node, config }) => [
    ...(node.inputs.question === undefined ? [] : [{ label: t('question'), value: node.inputs.question }]),
    ...(config as { fields: Field[] }).fields.map(({ name, options, default: value }) => ({
      label: name,
      value: options?.map(toText).join(' · ') || (value ?? '—'),
    })),
  ],
};
