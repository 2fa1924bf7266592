import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('folder', {
  inFile: ['{path}: {cause}', '{path}：{cause}'],
  badPath: ['"{path}" is not the name of a flow’s file inside the folder.', '“{path}”不是该文件夹内工作流文件的名称。'],
  notRegular: [
    'This is a link or not an ordinary file, and Tabloom does not follow it. Put the file itself here.',
    '这是链接或不是普通文件，Tabloom 不会跟随它。请把文件本身放在这里。',
  ],
  missingPart: ['It needs the file "{path}", which is missing.', '它需要的文件“{path}”不存在。'],
  badPart: ['It must hold {type}.', '其内容应为{type}。'],
  bundle: [
    'In a folder, a file holds one flow and no knowledge base. Move this one out and import it: each flow then gets a file.',
    '文件夹中的一个文件只能包含一个工作流，且不能含知识库。请把它移出后再导入，每个工作流会各得一个文件。',
  ],
  notVersion: [
    'A flow in this place is a published version, and needs "published: true" and a "version".',
    '此位置的工作流是已发布版本，需要写明“published: true”和“version”。',
  ],
  sameId: [
    '{other} has the same id, "{id}". Give this flow an id of its own.',
    '{other} 的 ID 也是“{id}”。请为此工作流改用别的 ID。',
  ],
  leftBehind: [
    'Its recordings, cases or files are kept beside it, in {folder}, so the tests and cases that need them were left out. Link the folder or export the flow to get them.',
    '它的录制、用例或文件保存在旁边的 {folder} 中，因此依赖它们的测试和用例未被带入。如需这些内容，请关联该文件夹或导出工作流。',
  ],
  secret: [
    '{value} looks like a secret, and whoever gets this file can read it. Use a credential in its place.',
    '{value} 看起来是密钥，拿到此文件的人都能看到。请改用凭据。',
  ],
  noFlows: [
    'This folder holds no file named NAME.tabloom.yaml. Name a flow’s file, or the folder that holds it.',
    '此文件夹中没有名为 NAME.tabloom.yaml 的文件。请指定工作流文件或它所在的文件夹。',
  ],
  locked: ['The browser wants your permission again.', '浏览器需要你再次授权。'],
  outdated: ['The flow has changed meanwhile. Look at it again.', '工作流在此期间又有改动。请重新查看。'],
  other: ['The command now serves another folder. Reload the page.', '命令现在提供的是另一个文件夹。请重新加载页面。'],
});
