import { createStore } from 'zustand/vanilla';
import { defineErrors, type Failure } from '../core/failure.ts';

/**
 * The latest loss of data that no caller heard of, such as old runs deleted to make room. The page shows each as a
 * warning.
 */
export const lossStore = createStore<Failure | undefined>(() => undefined);

export const errors = defineErrors('storage', {
  full: [
    'The browser’s storage is full. Clear run history, empty the trash, delete knowledge bases or free some disk space.',
    '浏览器存储空间已满。请清除运行历史、清空回收站、删除知识库或释放磁盘空间。',
  ],
  blocked: [
    'The browser does not let this page store data. Allow site data for it, then reload.',
    '浏览器不允许此页面存储数据。请允许此网站保存数据，然后刷新。',
  ],
  held: [
    'Another tab with an older Tabloom holds the storage. Close that tab, then reload.',
    '另一个运行旧版 Tabloom 的标签页占用了存储。请关闭它，然后刷新。',
  ],
  closed: [
    'The browser closed this page’s storage, as it does when site data is cleared.',
    '浏览器关闭了此页面的存储，清除网站数据时会出现这种情况。',
  ],
  outdated: [
    'A newer Tabloom has taken over the storage. Reload to go on with it.',
    '存储已由新版 Tabloom 接管。请刷新页面后继续。',
  ],
  overBudget: [
    'History holds {limit} MB, so old runs were deleted: {runs}. Star a run to keep it.',
    '运行历史最多保存 {limit} MB，因此删除了较早的运行：{runs}。加星的运行会保留。',
  ],
  madeRoom: [
    'The browser’s storage is full, so old runs were deleted: {runs}. Star a run to keep it.',
    '浏览器存储空间已满，因此删除了较早的运行：{runs}。加星的运行会保留。',
  ],
  unreadable: [
    'The browser cannot read some stored records ({table}: {count}). Lists and backups lack them.',
    '浏览器无法读取部分已存储的记录（{table}：{count} 条），列表和备份中将缺少它们。',
  ],
  notBackup: ['This is not a Tabloom backup.', '这不是 Tabloom 备份文件。'],
  newerBackup: [
    'This backup is from a newer Tabloom (version {version}; this one reads {known}). Update Tabloom to restore it.',
    '此备份来自更新的 Tabloom（版本 {version}，当前支持 {known}）。请更新后再恢复。',
  ],
  damagedBackup: [
    'The backup is damaged at line {line}. Nothing was restored.',
    '备份文件第 {line} 行已损坏，未恢复任何内容。',
  ],
  truncatedBackup: [
    'The backup is cut off after line {line}. Nothing was restored.',
    '备份文件在第 {line} 行之后中断，未恢复任何内容。',
  ],
});
