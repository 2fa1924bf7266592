import { defineMessages } from '../../../i18n/messages.ts';

export const t = defineMessages({
  imported: ['Imported “{name}”.', '已导入“{name}”。'],
  known: ['“{name}” is already in your library.', '“{name}”已在你的工作流库中。'],
  clashTitle: ['You already have “{name}”', '你已有“{name}”'],
  clash: [
    'This is another state of the same flow. Replacing overwrites your draft and leaves its published versions alone.',
    '导入的是同一个工作流的另一份内容。替换会覆盖你的草稿，已发布的版本不受影响。',
  ],
  replace: ['Replace my draft', '替换我的草稿'],
  subflowsDiffer: [
    'These subflows differ from yours: {names}. “Update all” takes the file’s flow and publishes its subflows as your next versions. Otherwise they come as copies.',
    '以下子工作流与你的不同：{names}。“全部更新”会采用文件中的工作流，并把其子工作流发布为你的新版本；否则它们会作为副本导入。',
  ],
  alsoCall: ['An update also reaches these flows of yours: {names}.', '更新还会影响你的以下工作流：{names}。'],
  update: ['Update all', '全部更新'],
  tokensTitle: ['Store the tokens in this file?', '保存此文件中的令牌？'],
  tokens: [
    'The file holds tokens for {origins}. The imported flow names them as credentials. If you leave them out, enter your own in Settings.',
    '文件中包含用于 {origins} 的令牌，导入的工作流会以凭据的形式引用它们。如果不保存，请在设置中填写你自己的凭据。',
  ],
  keepTokens: ['Store as credentials', '保存为凭据'],
  leaveTokens: ['Leave them out', '不保存'],
  lacks: ['“{name}” came without something that it needs. {gaps}', '“{name}”缺少它所需的内容。{gaps}'],
  keepBoth: ['Keep both', '保留两份'],
  notesTitle: ['“{name}” was imported, with notes', '已导入“{name}”，请留意以下事项'],
  copied: [
    'The subflow “{name}” differs from yours, so it came as a copy. Your flows still call yours.',
    '子工作流“{name}”与你的不同，已作为副本导入。你原有的工作流仍调用原来的子工作流。',
  ],
  exportTitle: ['Export “{name}”', '导出“{name}”'],
  holds: [
    'One file with this flow. Your stored keys and credentials are not added to it. If the flow itself seems to hold a secret, you are asked first.',
    '导出为一个文件。已保存的密钥和凭据不会写入其中。如果工作流本身疑似含有密钥，会先询问你。',
  ],
  withSubflows: ['It includes these published subflows: {names}.', '其中包含以下已发布的子工作流：{names}。'],
  incomplete: [
    'It calls subflows that will be missing for whoever opens it.',
    '它调用的部分子工作流不会包含在内，对方打开后将缺少这些子工作流。',
  ],
  withFiles: [
    'It includes these files, whose content is not searched for secrets:',
    '其中包含以下文件，其内容不会被检查是否含有密钥：',
  ],
  withKnowledge: ['Include the text of the knowledge bases it searches', '包含它所检索的知识库的文本'],
  download: ['Download', '下载'],
  format: ['File format', '文件格式'],
  runIt: ['Run it outside the page', '在页面之外运行'],
  shell: ['Shell', '命令行'],
  code: ['Code', '代码'],
  installFirst: ['Install from your built copy of the Tabloom repository', '从已构建的 Tabloom 仓库目录安装'],
  shareTitle: ['Share “{name}”', '分享“{name}”'],
  link: ['Link', '链接'],
  linkHint: [
    'The link itself holds the flow and its published subflows: nothing is uploaded. Your stored keys and credentials, knowledge bases and saved tests are not added to it.',
    '工作流及其已发布的子工作流就在链接里，不会上传到任何地方。已保存的密钥和凭据、知识库以及已保存的测试不会写入其中。',
  ],
  withoutSamples: [
    'These sample files do not fit in a link, so their fields have no default in it: {names}. An export holds them.',
    '示例文件过大，无法放入链接，因此链接中相应字段没有默认值：{names}。导出的文件会包含它们。',
  ],
  exportInstead: ['Export', '导出'],
  done: ['Done', '完成'],
});
