import { defineMessages } from '../../i18n/messages.ts';
import type { ModelConfig } from '../llm/converse.ts';
import { modelControls } from '../llm/settings.ts';
import { type KindSettings, wholeNumber } from '../settings.ts';

const t = defineMessages({
  tools: ['Tools', '工具'],
  toolsHint: [
    'No tools yet. The agent decides for itself when to call one.',
    '还没有工具。智能体会自行决定何时调用工具。',
  ],
  temperatureHint: ['0.1 to 0.3 keeps tool calls reliable.', '建议 0.1 到 0.3，工具调用更稳定。'],
  iterations: ['Max iterations', '最大迭代次数'],
  iterationsHint: ['One iteration is one request to the model.', '每向模型请求一次，算一次迭代。'],
  budget: ['Token budget', 'Token 预算'],
  budgetHint: ['Stops the agent once it has used this many.', '用量达到此数值后停止智能体。'],
  noLimit: ['No limit', '不限'],
  parallel: ['Run tool calls side by side', '并行执行工具调用'],
  resultChars: ['Max tool result (characters)', '工具结果上限（字符）'],
});

export const settings: KindSettings<ModelConfig> = ({ config, onlyTool }) => {
  const { prompts, model, output, advanced } = modelControls(config, onlyTool, t('temperatureHint'));
  return {
    main: [
      ...prompts,
      { type: 'uses', label: t('tools'), hint: t('toolsHint') },
      ...model,
      wholeNumber('maxIterations', t('iterations'), 1, { hint: t('iterationsHint') }),
      ...output,
    ],
    advanced: [
      { type: 'switch', key: 'parallelTools', label: t('parallel') },
      wholeNumber('tokenBudget', t('budget'), 0, { hint: t('budgetHint'), placeholder: t('noLimit') }),
      wholeNumber('toolResultChars', t('resultChars'), 1),
      ...advanced,
    ],
  };
};
