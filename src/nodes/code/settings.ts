import { limits } from '../../core/limits.ts';
import { defineMessages } from '../../i18n/messages.ts';
import type { Control, KindSettings } from '../settings.ts';

const t = defineMessages({
  inputs: ['Inputs', '输入'],
  code: ['JavaScript', 'JavaScript'],
  hint: [
    'Read values from inputs and return the result. There is no network.',
    '从 inputs 读取数据，用 return 返回结果。代码无法访问网络。',
  ],
  timeout: ['Time limit (seconds)', '时间上限（秒）'],
});

export function timeoutControl(): Control {
  const max = Math.floor(limits.timerMs / 1000);
  return { type: 'number', key: 'timeoutMs', label: t('timeout'), scale: 1000, min: 0.001, max };
}

export const settings: KindSettings = () => ({
  main: [
    { type: 'inputs', label: t('inputs') },
    { type: 'code', key: 'code', label: t('code'), hint: t('hint'), placeholder: 'return inputs.a + inputs.b' },
  ],
  advanced: [timeoutControl()],
});
