import { defineErrors } from '../failure.ts';

export const fileErrors = defineErrors('file', {
  notTabloom: [
    'This is not a Tabloom flow: it lacks "format": "tabloom".',
    '这不是 Tabloom 工作流文件：缺少 "format": "tabloom"。',
  ],
  newer: [
    'This file has format version {version}, which is newer than this Tabloom reads ({known}). Update Tabloom to open it.',
    '此文件的格式版本为 {version}，高于当前 Tabloom 支持的版本（{known}）。请更新 Tabloom 后再打开。',
  ],
  tooDeep: ['The file is nested deeper than the limit of {limit} levels.', '文件的嵌套层级超过了 {limit} 层的上限。'],
  tooManyNodes: [
    'A flow in this file has {count} nodes; the limit is {limit}.',
    '文件中有一个工作流包含 {count} 个节点，上限为 {limit}。',
  ],
  duplicateFlow: [
    'The file holds the flow "{id}" twice, in the same version.',
    '文件中工作流“{id}”的同一版本出现了两次。',
  ],
  duplicateId: ['In "{flow}", two nodes have the id "{id}".', '“{flow}”中有两个节点的 ID 都是“{id}”。'],
  badId: [
    'In "{flow}", "{id}" cannot be a node\'s id. Use letters, digits, _ and -; "inputs" and "caller" are reserved.',
    '“{flow}”中的“{id}”不能用作节点 ID。请使用字母、数字、_ 和 -；“inputs”和“caller”是保留字。',
  ],
  danglingEdge: [
    'In "{flow}", the edge from "{from}" to "{to}" names "{id}", but there is no such node.',
    '“{flow}”中从“{from}”到“{to}”的连线指向了不存在的节点“{id}”。',
  ],
  danglingUse: [
    'In "{flow}", "{node}" uses "{id}", but there is no such node.',
    '“{flow}”中“{node}”使用了不存在的节点“{id}”。',
  ],
  list: ['{first}\n{rest}', '{first}\n{rest}'],
  more: ['…and {count} more.', '……另有 {count} 个问题。'],
});

export const shapeErrors = defineErrors('shape', {
  missing: ['{place} is missing.', '缺少 {place}。'],
  type: ['{place} must be {type}, but is {value}.', '{place} 应为{type}，实际为 {value}。'],
  tooSmall: ['{place} must be at least {limit}, but is {value}.', '{place} 不能小于 {limit}，实际为 {value}。'],
  tooBig: ['{place} must be at most {limit}, but is {value}.', '{place} 不能大于 {limit}，实际为 {value}。'],
  empty: ['{place} must not be empty.', '{place} 不能为空。'],
  choice: ['{place} must be one of {options}, but is {value}.', '{place} 应为 {options} 之一，实际为 {value}。'],
  notJson: ['{place} is {value}, which JSON cannot hold.', '{place} 的值是 {value}，JSON 无法表示它。'],
  invalid: ['{place} cannot be {value}.', '{place} 的值 {value} 无效。'],
});

export const typeNames = defineErrors('type', {
  text: ['text', '文本'],
  number: ['a number', '数字'],
  integer: ['a whole number', '整数'],
  boolean: ['true or false', '布尔值（true 或 false）'],
  array: ['a list', '列表'],
  object: ['an object', '对象'],
  file: ['a file', '文件'],
  files: ['a list of files', '文件列表'],
  datetime: ['a date such as 2027-01-31 or 2027-01-31T09:30:00Z', '日期（如 2027-01-31 或 2027-01-31T09:30:00Z）'],
});

export const fieldErrors = defineErrors('field', {
  required: ['"{owner}" needs {field}, but got none.', '“{owner}”需要 {field}，但没有收到。'],
  type: ['"{owner}" needs {field} as {type}, but got {value}.', '“{owner}”需要 {field} 为{type}，但收到的是 {value}。'],
  option: [
    '"{owner}" needs {field} to be one of {options}, but got {value}.',
    '“{owner}”需要 {field} 为 {options} 之一，但收到的是 {value}。',
  ],
  unnamed: ['A field has no name.', '有一个字段没有名称。'],
  duplicate: ['The field name "{field}" is already taken.', '字段名“{field}”已被占用。'],
});

export const problemTexts = defineErrors('problem', {
  at: ['{place}: {problem}', '{place}：{problem}'],
  unknownKind: [
    'This Tabloom does not know the kind "{kind}". Update Tabloom or remove the node.',
    '当前 Tabloom 不支持“{kind}”类型的节点。请更新 Tabloom 或删除该节点。',
  ],
  unnamed: ['The node needs a name.', '节点需要一个名称。'],
  duplicateName: [
    'Another node is also named "{name}". Rename one of them.',
    '已有节点名为“{name}”，请重命名其中一个。',
  ],
  cycle: [
    'These nodes form a cycle: {nodes}. Remove one of the edges.',
    '这些节点形成了环：{nodes}。请删除其中一条连线。',
  ],
  callCycle: ['These nodes use each other in a cycle: {nodes}.', '这些节点相互调用，形成了环：{nodes}。'],
  mixedTriggers: [
    'A flow starts with Input nodes, one Chat trigger or one Subflow trigger, and this one already has "{other}".',
    '工作流只能以若干输入节点、一个聊天触发器或一个子工作流触发器开始，而这里已经有“{other}”了。',
  ],
  needsPort: [
    'The edge to "{to}" must leave from one of the ports {ports}.',
    '通往“{to}”的连线必须从以下端口之一引出：{ports}。',
  ],
  noPort: [
    'The edge to "{to}" leaves from the port "{port}", which this node lacks.',
    '通往“{to}”的连线使用了不存在的端口“{port}”。',
  ],
  idleErrorPort: [
    'The error edge to "{to}" is never taken, because this node is not set to continue on its error port.',
    '通往“{to}”的错误连线永远不会生效，因为该节点没有设置为出错时走错误端口。',
  ],
  alwaysRuns: [
    'This node runs whichever way "{branch}" goes, because the edge from "{other}" is always live. Set it to wait for all edges if it belongs to the branch.',
    '无论“{branch}”走哪个分支，该节点都会运行，因为来自“{other}”的连线始终有效。若它只属于该分支，请改为“所有连线都有效时才运行”。',
  ],
  inertEdge: ['A note cannot be connected.', '便签不能连线。'],
  cannotCall: ['This kind of node cannot use other nodes.', '此类节点不能调用其他节点。'],
  notCallable: ['"{node}" cannot be used here.', '这里不能使用“{node}”。'],
  onlyTool: [
    'This node works only as a tool. Add it to an agent and remove its edges.',
    '该节点只能作为工具使用。请把它添加给智能体，并删除它的连线。',
  ],
  notAnAgent: [
    "Only an Agent can take over the conversation. To end with this tool's result, make it the answer.",
    '只有智能体可以接手对话。如需以此工具的结果结束，请将其设为直接回答。',
  ],
  handBackTaken: [
    'The name hand_back is taken: "{agent}" is given a tool of that name when it takes over the conversation. Rename this one.',
    '名称 hand_back 已被占用：“{agent}”接手对话时会得到同名工具。请为此工具改名。',
  ],
  oneBody: ['Choose exactly one node as the body.', '请选择一个（且仅一个）节点作为循环体。'],
  missingInput: ['The input "{input}" needs a value.', '输入“{input}”需要一个值。'],
  toolName: [
    'A tool\'s name starts with a letter and has up to 64 letters, digits and underscores; "{name}" does not fit.',
    '工具名称须以字母开头，只含字母、数字和下划线，最多 64 个字符；“{name}”不符合要求。',
  ],
  toolUnnamed: ['The tool needs a name.', '工具需要一个名称。'],
  duplicateTool: ['Another tool is also named "{name}".', '已有工具名为“{name}”。'],
  toolDescription: [
    'The tool needs a description, so that the model knows when to call it.',
    '请填写工具描述，模型据此判断何时调用它。',
  ],
  needsParameters: [
    'This tool must state its parameters, even if it has none.',
    '该工具必须声明参数（即使没有参数）。',
  ],
  badParameters: [
    'A tool\'s parameters must be a JSON Schema of type "object".',
    '工具参数必须是类型为 "object" 的 JSON Schema。',
  ],
  badSchema: ['The JSON Schema is not valid: {cause}', 'JSON Schema 无效：{cause}'],
  notPassed: [
    '{reference} has no value, because "{caller}" does not pass "{key}".',
    '{reference} 没有值，因为“{caller}”不会传入“{key}”。',
  ],
  fixedAndParameter: [
    '"{input}" is both a fixed input and a parameter for the model. Keep one of the two.',
    '“{input}”既是固定输入，又是由模型填写的参数。请只保留一种。',
  ],
  unreadParameter: [
    'Nothing reads the parameter "{name}", so what the model passes for it would be lost. Use it, rename it or remove it.',
    '没有任何地方读取参数“{name}”，模型为它传入的值会丢失。请使用、重命名或删除它。',
  ],
  unreadFurther: [
    'The parameters allow further properties, but nothing here reads them. Remove additionalProperties and patternProperties.',
    '参数允许额外的属性，但这里没有任何地方读取它们。请删除 additionalProperties 和 patternProperties。',
  ],
  unreadInput: [
    'Nothing reads the input "{input}", so it has no effect. Use it in a reference, or remove it.',
    '没有任何地方读取输入“{input}”，因此它不起作用。请在引用中使用它，或将其删除。',
  ],
  strayInput: [
    '"{flow}" has no field "{input}". If the field was renamed, give this input its new name; otherwise remove it.',
    '“{flow}”没有字段“{input}”。如果该字段已改名，请把此输入改成新名称；否则请将其删除。',
  ],
  unknownSetting: [
    '{place} is not a setting, so it would have no effect. Correct or remove it. The settings there are: {known}.',
    '{place} 不是有效的设置项，不会起作用。请更正或删除它。此处可用的设置项：{known}。',
  ],
  unknownFlowKey: [
    'The flow has "{key}", which has no effect. A flow has only: {known}.',
    '工作流含有“{key}”，它不起作用。工作流只有：{known}。',
  ],
  unknownEdgeKey: [
    'The edge to "{to}" has "{key}", which has no effect. An edge has only from, to and port.',
    '通往“{to}”的连线含有“{key}”，它不起作用。连线只有 from、to 和 port。',
  ],
  idleRetry: [
    "A tool's call is never retried, so the retry setting has no effect here. The model gets the error and can call again.",
    '工具调用不会重试，因此重试设置在这里不起作用。模型会收到错误，并可以再次调用。',
  ],
  sharedField: [
    '"{other}" also has a field named "{field}", and both would get the same value. Rename one of them.',
    '“{other}”也有名为“{field}”的字段，两者会得到同一个值。请重命名其中一个。',
  ],
  unknownNode: ['{reference} points to "{node}", but there is no such node.', '{reference} 引用的节点“{node}”不存在。'],
  misnamed: [
    '{reference} has the name of a node where its id belongs. Write {correct}.',
    '{reference} 在应写节点 ID 的位置写了节点名称。请改写为 {correct}。',
  ],
  sharedOutput: [
    '"{other}" also gives "{name}", and both run. The run fails unless their values are equal. Rename one of them.',
    '“{other}”也输出“{name}”，且两者都会运行；除非两个值相同，否则运行会失败。请重命名其中一个。',
  ],
  noParts: [
    '{reference} asks for "{key}", but {place} is {type}, which has no such part.',
    '{reference} 引用了“{key}”，但 {place} 是{type}，其中没有这一项。',
  ],
  notUpstream: [
    '{reference} points to "{node}", which is not upstream of "{step}". Connect them with edges.',
    '{reference} 引用的“{node}”不在“{step}”的上游。请用连线把它们连起来。',
  ],
  noCaller: [
    '{reference} has a value only when another node calls this one.',
    '{reference} 只有在该节点被其他节点调用时才有值。',
  ],
  unknownField: [
    '{reference} asks for "{key}", but "{node}" gives: {fields}.',
    '{reference} 引用了“{key}”，但“{node}”只提供：{fields}。',
  ],
});
