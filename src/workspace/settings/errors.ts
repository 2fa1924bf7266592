import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('settings', {
  noConnection: [
    'There is no connection named "{name}" in this browser. Add it in Settings, or choose another one.',
    '此浏览器中没有名为“{name}”的连接。请在设置中添加，或改选其他连接。',
  ],
  otherOrigin: [
    'The key of "{name}" was saved for another address, so it is not sent to {origin}. Open the connection in Settings to confirm the address.',
    '“{name}”的密钥是为另一个地址保存的，因此不会发送到 {origin}。请在设置中打开该连接并确认地址。',
  ],
  noKey: [
    'This tab has no key for the connection "{name}": it was kept for one tab only, or left out of a backup. Enter it again in Settings.',
    '此标签页中没有连接“{name}”的密钥：它可能只保存在另一个标签页中，或未包含在备份里。请在设置中重新填写。',
  ],
});
