import { defineMessages } from '../../i18n/messages.ts';
import type { KindSettings } from '../settings.ts';

const t = defineMessages({
  thought: ['Thought', '思考内容'],
  hint: [
    'A place for the model to plan. It changes nothing, and shows in the trace.',
    '供模型梳理思路，不产生任何操作，内容会显示在追踪中。',
  ],
});

export const settings: KindSettings = () => ({
  main: [{ type: 'input', name: 'thought', label: t('thought'), hint: t('hint'), lines: 2 }],
});
