import { Database } from 'lucide-react';
import type { FlowNode } from '../../core/flow/types.ts';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';
import type { StateConfig } from './node.ts';

export const t = defineMessages({
  title: ['State', '状态'],
  summary: ['Remembers a value for later', '记住一个值，供以后使用'],
  get: ['Get', '读取'],
  set: ['Set', '写入'],
  delete: ['Delete', '删除'],
  conversation: ['Conversation', '对话'],
  user: ['User', '用户'],
  flow: ['Flow', '工作流'],
  key: ['Key', '键'],
  value: ['Value', '值'],
  addMemory: ['Add remember and recall', '添加记忆工具'],
  addMemoryHint: [
    'Two tools with which the agent keeps facts about each user between conversations',
    '添加 remember 和 recall 两个工具，让智能体跨对话记住每位用户的信息',
  ],
  remember: ['Remember', '记住'],
  recall: ['Recall', '回想'],
  rememberTool: [
    'Keep a fact about this user for later conversations, such as a name or a preference. Use a short key. Null forgets it.',
    '保存关于这位用户的一条信息，供以后的对话使用，例如姓名或偏好。请使用简短的键。值为 null 时会忘记该信息。',
  ],
  recallTool: [
    'Look up what is known about this user from earlier conversations. Leave out the key to get everything.',
    '查询以往对话中记下的这位用户的信息。不提供键则返回全部内容。',
  ],
});

function memoryTool(name: 'remember' | 'recall', action: StateConfig['action']): Partial<FlowNode> {
  return { name: t(name), config: { action, scope: 'user' }, tool: { name, description: t(`${name}Tool`) } };
}

export const view: KindView = {
  icon: Database,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'data',
  keywords: '状态 memory remember recall store save 记忆 存储 保存',
  hints: () => [{ keywords: 'variable variables 变量', description: t('summary') }],
  asTool: 'also',
  toolSet: () => ({
    label: t('addMemory'),
    hint: t('addMemoryHint'),
    tools: [memoryTool('remember', 'set'), memoryTool('recall', 'get')],
  }),
  lines({ config, node: { inputs } }) {
    const { action, scope } = config as StateConfig;
    return [
      { value: `${t(action)} · ${t(scope)}` },
      ...(inputs.key ? [{ label: t('key'), value: inputs.key }] : []),
      ...(action === 'set' && 'value' in inputs ? [{ label: t('value'), value: inputs.value }] : []),
    ];
  },
};
