import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('state-node', {
  badKey: [
    'The key must be text that is not empty, but is {key}. Check what it refers to.',
    '键必须是非空文本，但实际为 {key}。请检查它引用的内容。',
  ],
  noValue: [
    'Give the value to keep. To remove a key, choose Delete.',
    '请提供要保存的值。如需移除某个键，请选择“删除”。',
  ],
  longKey: [
    'The key has {length} characters, and the limit is {limit}. Use a shorter one.',
    '键有 {length} 个字符，上限为 {limit}。请使用更短的键。',
  ],
  largeValue: [
    'The value has {length} characters as JSON, and the limit is {limit}. Keep less of it, or spread it over several keys.',
    '该值转为 JSON 后有 {length} 个字符，上限为 {limit}。请精简内容，或分存到多个键中。',
  ],
});
