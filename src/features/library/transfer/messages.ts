import { defineMessages } from '../../../i18n/messages.ts';

export const t = defineMessages('transfer', {
  imported: ['Imported “{name}”.', '已导入“{name}”。'],
  known: ['“{name}” is already in your library.', '“{name}”已在你的工作流库中。'],
  clashTitle: ['You already have “{name}”', '你已有“{name}”'],
  clash: [
    'This is another state of the same flow. Replacing overwrites your draft and leaves its published versions alone.',
    '导入的是同一个工作流的另一份内容。替换会覆盖你的草稿，已发布的版本不受影响。',
  ],
  replace: ['Replace my draft', '替换我的草稿'],
  keepBoth: ['Keep both', '保留两份'],
  notesTitle: ['“{name}” was imported, with notes', '已导入“{name}”，请留意以下事项'],
  copied: [
    'The subflow “{name}” differs from yours, so it came as a copy. Your flows still call yours.',
    '子工作流“{name}”与你的不同，已作为副本导入。你原有的工作流仍调用原来的子工作流。',
  ],
  exportTitle: ['Export “{name}”', '导出“{name}”'],
  holds: [
    'One file with this flow. Keys and credentials stay in this browser.',
    '导出为一个文件。密钥和凭据只保留在此浏览器中。',
  ],
  withSubflows: ['It includes these published subflows: {names}.', '其中包含以下已发布的子工作流：{names}。'],
  incomplete: [
    'It calls a subflow that is not published, which the file will lack.',
    '它调用了尚未发布的子工作流，导出的文件中不会包含该子工作流。',
  ],
  withKnowledge: ['Include the text of the knowledge bases it searches', '包含它所检索的知识库的文本'],
  download: ['Download', '下载'],
  runIt: ['Run it outside the page', '在页面之外运行'],
  shell: ['Shell', '命令行'],
  code: ['Code', '代码'],
  installFirst: ['Install from your built copy of the Tabloom repository', '从已构建的 Tabloom 仓库目录安装'],
  shareTitle: ['Share “{name}”', '分享“{name}”'],
  link: ['Link', '链接'],
  linkHint: [
    'The link itself holds the flow and its subflows: nothing is uploaded. Keys, credentials, knowledge bases and saved tests are left out.',
    '工作流及其子工作流就在链接里，不会上传到任何地方。其中不含密钥、凭据、知识库和已保存的测试。',
  ],
  exportInstead: ['Export', '导出'],
  done: ['Done', '完成'],
});
