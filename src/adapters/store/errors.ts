import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('store', {
  missing: [
    '"{node}" keeps {scope} state, which needs a store. For the command, pass --store with a folder or a redis:// URL. For the library, pass `store: openStore(…)`.',
    '“{node}”要保存 {scope} 范围的状态，这需要一个存储。使用命令行时，请用 --store 指定文件夹或 redis:// 地址；使用库时，请传入 `store: openStore(…)`。',
  ],
  badPlace: [
    'A store is the path of a folder, or a URL that starts with redis:// or rediss://.',
    '存储应为文件夹路径，或以 redis:// 或 rediss:// 开头的地址。',
  ],
  failed: [
    'The store at {place} cannot be used. Check that it is there and can be written to. The cause: {cause}',
    '无法使用位于 {place} 的存储。请确认它存在且可写。原因：{cause}',
  ],
  damaged: [
    'The store holds something that Tabloom did not write, at {place}. Delete it or put back a good copy.',
    '存储中的 {place} 不是 Tabloom 写入的内容。请删除它，或恢复一份完好的副本。',
  ],
});
