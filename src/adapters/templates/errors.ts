import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('templates', {
  unavailable: [
    'The template "{id}" could not be loaded ({reason}). Check your network and try again.',
    '无法加载模板“{id}”（{reason}）。请检查网络后重试。',
  ],
});
