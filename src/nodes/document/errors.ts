import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('documentNode', {
  notAFile: [
    '{cause} If it comes from an HTTP node, turn on "Keep the response as a file" (asFile) there.',
    '{cause}如果它来自 HTTP 节点，请在该节点开启“将响应保存为文件”（asFile）。',
  ],
});
