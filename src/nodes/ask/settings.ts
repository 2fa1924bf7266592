import { defineMessages } from '../../i18n/messages.ts';
import type { KindSettings } from '../settings.ts';

const t = defineMessages({
  question: ['Question', '问题'],
  questionHint: [
    'The run waits for the answer, however long that takes. Other branches go on.',
    '运行会一直等到有人回答。其他分支照常继续。',
  ],
  fields: ['Answer fields', '回答字段'],
  fieldsHint: [
    'What the person fills in. A field with options becomes buttons.',
    '需要对方填写的内容。带选项的字段会显示为按钮。',
  ],
});

export const settings: KindSettings = () => ({
  main: [
    { type: 'input', name: 'question', label: t('question'), hint: t('questionHint'), lines: 2 },
    { type: 'fields', key: 'fields', label: t('fields'), hint: t('fieldsHint') },
  ],
});
