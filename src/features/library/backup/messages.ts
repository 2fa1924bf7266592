import { defineMessages } from '../../../i18n/messages.ts';

export const t = defineMessages({
  title: ['Storage and backup', '存储与备份'],
  onlyCopy: [
    'Your flows, conversations and knowledge bases are stored in this browser and nowhere else.',
    '你的工作流、对话和知识库只保存在此浏览器中，别处没有副本。',
  ],
  usage: ['Storage used', '已用存储空间'],
  used: ['{used} used of about {quota}', '已用 {used}，共约 {quota}'],
  persistent: ['The browser keeps this data until you clear it.', '除非你主动清除，浏览器会一直保留这些数据。'],
  evictable: ['The browser may delete this data', '浏览器可能会删除这些数据'],
  evictableWhen: [
    'It can do so when the disk runs low, when a private window closes, or, in Safari, after seven days of use without a visit here. Installing Tabloom as an app makes that less likely; a backup makes it harmless.',
    '磁盘空间不足、关闭无痕窗口，或在 Safari 中连续使用七天却未访问本页时，都可能发生。把 Tabloom 安装为应用可以降低风险，做好备份则万无一失。',
  ],
  askToKeep: ['Ask the browser to keep it', '请求浏览器保留'],
  declined: ['The browser declined for now.', '浏览器暂未同意。'],
  backUp: ['Back up everything', '备份全部内容'],
  backupHint: [
    'A backup is one file with everything except keys, credential values and relays.',
    '备份是一个文件，包含除密钥、凭据值和中转地址以外的全部内容。',
  ],
  restoreBackup: ['Restore a backup', '从备份恢复'],
  restore: ['Restore', '恢复'],
  restoreTitle: ['Restore this backup?', '恢复此备份？'],
  restoreAdds: [
    'Flows in it: {count}. What is missing here is added and nothing is overwritten: where a flow differs from yours, you keep both.',
    '其中有 {count} 个工作流。只会补上这里缺少的内容，不会覆盖任何东西；同一工作流内容不同时，两份都会保留。',
  ],
  reconnects: [
    'Your flows call these missing subflows, and will call the ones from the backup: {names}.',
    '你的工作流调用了以下缺失的子工作流，恢复后将调用备份中的版本：{names}。',
  ],
  addresses: [
    'It adds model connections at these addresses, which your flows may then use. Go on only if the backup is yours: {addresses}',
    '其中包含以下地址的模型连接，你的工作流可能会用到它们。请确认这是你自己的备份：{addresses}',
  ],
  copyName: ['{name} (from backup)', '{name}（来自备份）'],
  inTrash: [
    'These flows of the backup are in the trash, where you can restore them: {names}.',
    '备份中的以下工作流在回收站中，可在那里还原：{names}。',
  ],
  restored: [
    'Backup restored. Flows added: {count}. Keys and credential values must be entered again.',
    '备份已恢复，新增 {count} 个工作流。密钥和凭据值需要重新填写。',
  ],
  damaged: [
    'These were already damaged when they were backed up, and were left out: {names}',
    '以下内容在备份时已损坏，未予恢复：{names}',
  ],
});
