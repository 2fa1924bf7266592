import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('ask', {
  notFields: [
    'The answer must be an object with the fields {fields}, but got {value}.',
    '回答必须是包含字段 {fields} 的对象，实际为 {value}。',
  ],
  unknownField: [
    'The question has no field named "{name}". Its fields are: {fields}.',
    '该问题没有名为“{name}”的字段。现有字段：{fields}。',
  ],
  noQuestion: ['The question is empty, so nobody was asked.', '问题为空，因此没有向任何人提问。'],
});
