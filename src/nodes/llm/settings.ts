import { defineMessages } from '../../i18n/messages.ts';
import { type Control, type KindSettings, wholeNumber } from '../settings.ts';
import { efforts, type ModelConfig } from './converse.ts';

const t = defineMessages({
  prompt: ['Prompt', '提示词'],
  files: ['Files', '文件'],
  filesExample: ['Pictures and documents for the model', '交给模型的图片和文档'],
  system: ['System prompt', '系统提示词'],
  systemExample: ['Its role, its rules and how to answer', '角色、规则和回答方式'],
  model: ['Model', '模型'],
  temperature: ['Temperature', '温度'],
  modelDefault: ['Model default', '模型默认值'],
  schema: ['Structured output', '结构化输出'],
  schemaHint: [
    'With fields, the answer is checked and later nodes read it as data.',
    '添加字段后，回答会经过校验，后续节点可通过 data 读取。',
  ],
  memory: ['Remember the conversation', '记住对话'],
  history: ['History budget (tokens)', '历史记录预算（token）'],
  historyHint: ['The oldest turns are dropped first.', '超出时先丢弃最早的对话。'],
  maxTokens: ['Max answer tokens', '回答的最大 token 数'],
  effort: ['Reasoning effort', '推理强度'],
  effortHint: [
    'More is slower and costs more. Models differ in the levels they take.',
    '强度越高，越慢也越贵。各模型支持的档位不同。',
  ],
  none: ['None', '关闭'],
  minimal: ['Minimal', '极低'],
  low: ['Low', '低'],
  medium: ['Medium', '中'],
  high: ['High', '高'],
  xhigh: ['Extra high', '很高'],
  max: ['Maximum', '最高'],
  inputs: ['More inputs', '更多输入'],
});

/** The controls that LLM and Agent share. Only a step has a memory. */
export function modelControls(
  config: ModelConfig,
  onlyTool: boolean,
  temperatureHint?: string,
): Record<'prompts' | 'model' | 'output' | 'advanced', (Control | false)[]> {
  const placeholder = t('modelDefault');
  return {
    prompts: [
      { type: 'text', key: 'systemPrompt', label: t('system'), lines: 3, placeholder: t('systemExample') },
      { type: 'input', name: 'prompt', label: t('prompt'), lines: 2 },
      { type: 'input', name: 'files', label: t('files'), lines: 1, placeholder: t('filesExample') },
    ],
    model: [
      { type: 'model', label: t('model') },
      {
        type: 'number',
        key: 'temperature',
        label: t('temperature'),
        hint: temperatureHint,
        min: 0,
        max: 2,
        placeholder,
      },
    ],
    output: [{ type: 'schema', key: 'outputSchema', label: t('schema'), hint: t('schemaHint') }],
    advanced: [
      !onlyTool && { type: 'switch', key: 'memory', label: t('memory') },
      !onlyTool && config.memory && wholeNumber('historyTokens', t('history'), 0, { hint: t('historyHint') }),
      {
        type: 'choice',
        key: 'reasoningEffort',
        label: t('effort'),
        hint: t('effortHint'),
        choices: [{ value: '', label: placeholder }, ...efforts.map((value) => ({ value, label: t(value) }))],
      },
      wholeNumber('maxTokens', t('maxTokens'), 1, { placeholder }),
      { type: 'inputs', label: t('inputs') },
    ],
  };
}

export const settings: KindSettings<ModelConfig> = ({ config, onlyTool }) => {
  const { prompts, model, output, advanced } = modelControls(config, onlyTool);
  return { main: [...prompts, ...model, ...output], advanced };
};
