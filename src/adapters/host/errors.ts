import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('host', {
  noModel: [
    'No model is connected. For the command, set OPENAI_BASE_URL and OPENAI_API_KEY, or pass --demo for the scripted demo model. For the library, pass `connection` or `demo: true`.',
    '尚未连接模型。使用命令行时，请设置 OPENAI_BASE_URL 和 OPENAI_API_KEY，或加上 --demo 使用脚本化的演示模型；使用库时，请传入 `connection` 或 `demo: true`。',
  ],
});
