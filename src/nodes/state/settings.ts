import { stateScopes } from '../../core/engine/state.ts';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindSettings } from '../settings.ts';
import { actions, type StateConfig } from './node.ts';
import { t as names } from './view.tsx';

const t = defineMessages({
  action: ['Action', '操作'],
  scope: ['Kept for', '保存范围'],
  conversation: [
    'Lasts as long as this conversation. Regenerating or editing a turn takes back what it set.',
    '在本次对话内有效。重新生成或编辑某一轮，会撤回该轮写入的内容。',
  ],
  user: [
    'Lasts across the conversations of one userId. In the editor’s chat, that is you.',
    '在同一 userId 的所有对话间保留。在编辑器的聊天中，该用户就是你。',
  ],
  flow: ['Shared by every run and every user of this flow.', '由此工作流的所有运行和所有用户共享。'],
  all: ['Leave it empty to get every key as one object.', '留空则以一个对象返回所有键。'],
});

export const settings: KindSettings<StateConfig> = ({ config: { action, scope } }) => ({
  main: [
    {
      type: 'choice',
      key: 'action',
      label: t('action'),
      choices: actions.map((value) => ({ value, label: names(value) })),
    },
    {
      type: 'choice',
      key: 'scope',
      label: t('scope'),
      hint: t(scope),
      choices: stateScopes.map((value) => ({ value, label: names(value) })),
    },
    { type: 'input', name: 'key', label: names('key'), hint: action === 'get' ? t('all') : undefined },
    action === 'set' && { type: 'input', name: 'value', label: names('value'), lines: 2 },
  ],
});
