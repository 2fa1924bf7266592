import { defineErrors } from '../core/failure.ts';

export const errors = defineErrors('player', {
  noLink: [
    'This address holds no app. Open the whole link that you were given; an author gets one from Publish in the editor.',
    '此地址中没有应用。请打开你收到的完整链接；作者可以在编辑器中通过“发布”获得链接。',
  ],
  framed: [
    'An app link runs on your own keys, so it does not open inside another page. Open it in a tab of its own.',
    '应用链接会使用你自己的密钥，因此不能嵌入其他页面。请在单独的标签页中打开。',
  ],
  ownerFramed: [
    'The owner’s page does not open inside another page. Open it in a tab of its own.',
    '所有者页面不能嵌入其他页面。请在单独的标签页中打开。',
  ],
  notPublic: [
    'This app is not open to visitors. Its owner must serve it with --public.',
    '此应用未向访客开放，其所有者需要使用 --public 启动服务。',
  ],
  unreachable: [
    'The server cannot be reached. Check your connection, and try again.',
    '无法连接服务器，请检查网络后重试。',
  ],
  status: ['The server answered with status {status}. Try again later.', '服务器返回了状态码 {status}，请稍后重试。'],
  tooLarge: [
    'This is more than the server takes at once: about {size} of files. Send fewer or smaller ones.',
    '超出了服务器单次接收的上限（约 {size} 的文件）。请减少文件数量或大小。',
  ],
  gone: ['This conversation or run is no longer kept.', '此对话或运行已不再保留。'],
  taken: ['This was already answered, perhaps in another tab.', '此项已被答复，可能是在另一个标签页中。'],
  busy: [
    'The last message of this conversation has not been answered yet, perhaps in another tab.',
    '此对话的上一条消息尚未得到回答，可能是在另一个标签页中。',
  ],
  otherTab: ['This is running in another tab. Stop it there.', '它正在另一个标签页中运行，请在那里停止。'],
  noStorage: [
    'This browser lets the page store nothing, and the app needs that. Allow site data, or use another window.',
    '此浏览器不允许页面保存数据，而应用需要保存。请允许网站数据，或换一个窗口。',
  ],
});
