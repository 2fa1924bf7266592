import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('patchcat', {
  badNode: ['Node {index} of the PatchCat file has no id.', 'PatchCat 文件的第 {index} 个节点没有 id。'],
  duplicateId: [
    'Two nodes of the PatchCat file have the id "{id}". Give one of them another.',
    'PatchCat 文件中有两个节点的 id 都是“{id}”。请修改其中一个。',
  ],
  badEdge: [
    'Edge {index} of the PatchCat file names the node "{id}", which is not in the file. Remove that edge.',
    'PatchCat 文件的第 {index} 条连线指向不存在的节点“{id}”。请删除这条连线。',
  ],
  cycle: [
    'The edges of the PatchCat file form a cycle: {nodes}. Remove one of them.',
    'PatchCat 文件的连线形成了环：{nodes}。请删除其中一条。',
  ],
  tooDeep: ['The PatchCat file is nested more than {limit} deep.', 'PatchCat 文件的嵌套超过了 {limit} 层。'],
  tooMany: [
    'The PatchCat file would need more than {limit} nodes. Split it up.',
    '该 PatchCat 文件转换后将超过 {limit} 个节点。请先拆分。',
  ],
  at: ['"{node}": {note}', '“{node}”：{note}'],
  renamedField: [
    'Its parameter "{name}" is now the field "{field}", since each field of a flow needs a name of its own.',
    '参数“{name}”现在是字段“{field}”，因为工作流的每个字段都需要各自的名称。',
  ],
  unknownType: [
    'Its type "{type}" is unknown. Replace the node before running.',
    '节点类型“{type}”未知。请先替换该节点再运行。',
  ],
  scrubbed: [
    "PatchCat's export destroyed part of {setting}. Type it in again.",
    'PatchCat 导出时抹去了 {setting} 的部分内容。请重新填写。',
  ],
  unresolved: [
    'PatchCat does not fill in references in {setting}, so they stay text.',
    'PatchCat 不会解析 {setting} 中的引用，因此它们仍是普通文本。',
  ],
  notRun: [
    '{reference} names a node that is missing or has not run by then, so it stays text or gives its fallback.',
    '{reference} 指向的节点不存在或届时尚未运行，因此保留为文本或使用备用值。',
  ],
  noOutput: [
    '{reference} has no counterpart, so it is empty or gives its fallback.',
    '{reference} 没有对应的输出，因此为空或使用备用值。',
  ],
  httpBody: [
    '{reference} is empty in PatchCat, which has no such output. Here it is the body of the response.',
    '{reference} 在 PatchCat 中没有对应输出，始终为空；在这里它是响应体。',
  ],
  dropped: [
    'These settings have no counterpart and were left out: {settings}.',
    '以下设置没有对应项，已省略：{settings}。',
  ],
  ignored: [
    '{setting} has no effect in PatchCat, and has none here.',
    '{setting} 在 PatchCat 中不起作用，在这里同样不起作用。',
  ],
  credential: [
    'It signs in with the credential "{name}", because a flow holds no secret. Add that credential if you do not have it.',
    '工作流不保存密钥，因此它使用凭据“{name}”进行认证。如果还没有该凭据，请先添加。',
  ],
  secondLogin: [
    'It signs in by its own setting, so the user and password in its URL were left out.',
    '它已通过自身的认证设置登录，因此 URL 中的用户名和密码已省略。',
  ],
  badSchema: [
    'The schema of "{name}" is not valid, so only the names in it were kept. {cause}',
    '“{name}”的 Schema 无效，因此只保留了其中的字段名。{cause}',
  ],
  model: [
    'It asks your default connection for the model "{model}". If that provider has no such model, clear or change it on the node.',
    '它会向你的默认连接请求模型“{model}”。如果该服务商没有这个模型，请在节点上清空或更换。',
  ],
  structured: [
    'An answer that still breaks the schema after repair fails this node, where PatchCat carried on.',
    '修复后仍不符合 Schema 的回答会使该节点失败，而 PatchCat 会继续运行。',
  ],
  workflow: [
    'The workflow "{id}" is not in the file. Import it, give it a Subflow trigger, publish it and choose it here.',
    '文件中没有工作流“{id}”。请导入它，添加子工作流触发器并发布，然后在此处选择。',
  ],
  knowledge: [
    'Knowledge bases are not in the file. Create one from your documents and choose it here.',
    '文件中不包含知识库。请用你的文档新建一个，然后在此处选择。',
  ],
  memory: [
    'In a chat it gives the recent turns, but no summary and no pinned notes.',
    '在对话中它会给出最近几轮的内容，但没有摘要和置顶内容。',
  ],
  deadBranch: [
    'No rule leads to its branch "{branch}", so that branch never runs.',
    '没有任何规则通向分支“{branch}”，该分支永远不会运行。',
  ],
  deadRule: [
    'The rule "{rule}" never holds in PatchCat, nor here.',
    '规则“{rule}”在 PatchCat 中永远不成立，在这里也一样。',
  ],
  outputName: [
    'Another output also gives "{name}", so this one is called "{renamed}".',
    '另一个输出节点也输出“{name}”，因此这里改名为“{renamed}”。',
  ],
  toolLeftOut: ['The tool "{tool}" has nothing to run, so it was left out.', '工具“{tool}”没有可执行的内容，已省略。'],
  toolRenamed: ['The tool "{tool}" is now called "{name}".', '工具“{tool}”已改名为“{name}”。'],
  toolParameters: [
    'The tool "{tool}" declares no parameters, and only declared ones are passed on. Check the ones it was given: {names}.',
    '工具“{tool}”没有声明参数，而只有声明过的参数才会传入。请检查为它推断出的参数：{names}。',
  ],
  calledInputs: [
    'When it is called, these inputs are replaced or left out: {names}.',
    '被调用时，以下输入会被替换或省略：{names}。',
  ],
  nesting: [
    'It calls itself, or nodes more than 5 deep, so it fails when it runs.',
    '它调用了自身或嵌套超过 5 层，运行时会失败。',
  ],
});
