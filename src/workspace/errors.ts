import { defineErrors } from '../core/failure.ts';

export const errors = defineErrors('missing', {
  noCredential: [
    'This tab lacks the credential "{name}". Enter it in Settings, or choose another.',
    '此标签页缺少凭据“{name}”。请在设置中填写，或改选其他凭据。',
  ],
  noConnection: [
    'This browser lacks the connection "{name}". Add it in Settings, or choose another.',
    '此浏览器缺少连接“{name}”。请在设置中添加，或改选其他连接。',
  ],
  noKey: [
    'This tab lacks the key of "{name}". Enter it again in Settings.',
    '此标签页缺少“{name}”的密钥。请在设置中重新填写。',
  ],
  noBase: [
    'This browser lacks the knowledge base that was chosen here. Choose another, or import the flow together with its knowledge.',
    '此浏览器缺少这里所选的知识库。请改选其他知识库，或连同知识库一起导入工作流。',
  ],
  unpublished: [
    'Subflow not found: "{name}" is not published. Open it and publish it.',
    '未找到子工作流：“{name}”尚未发布。请打开并发布它。',
  ],
  trashed: [
    'Subflow not found: "{name}" is in the trash. Restore it, or choose another.',
    '未找到子工作流：“{name}”在回收站中。请恢复它，或改选其他子工作流。',
  ],
});
