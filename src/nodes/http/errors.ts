import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('http-node', {
  noUrl: ['Enter a URL.', '请填写 URL。'],
  status: ['{method} {url} answered with status {status}. {body}', '{method} {url} 返回了状态码 {status}。{body}'],
  segment: [
    '{reference} would make a part of the URL\'s path "{segment}", which points somewhere else. The request was not sent.',
    '{reference} 会使 URL 路径中的一段变成“{segment}”，从而指向别处。请求未发送。',
  ],
  header: [
    'The header "{name}" holds a line break or a character outside Latin-1, which a header cannot carry.',
    '请求头“{name}”含有换行或 Latin-1 之外的字符，请求头无法携带这些内容。',
  ],
  headerName: [
    '"{name}" cannot name a header. Use letters, digits and hyphens, without a space or a colon.',
    '“{name}”不能用作请求头名称。请使用字母、数字和连字符，不要带空格或冒号。',
  ],
  badJson: ['The body is not valid JSON: {body}', '请求体不是有效的 JSON：{body}'],
  bodyWithGet: [
    'A {method} request cannot have a body. Move its values to the query, or choose another method.',
    '{method} 请求不能带请求体。请把其中的值移到查询参数，或改用其他请求方法。',
  ],
  inFragment: [
    'What follows # in a URL is never sent, so the reference there would be lost. To send the #, write %23.',
    'URL 中 # 之后的内容不会被发送，该处的引用会丢失。如需发送 #，请写成 %23。',
  ],
  notForm: [
    'The Content-Type header says that the body is a form, but its type is JSON. Choose the body type Form, or Text to send it as written.',
    'Content-Type 请求头声明请求体是表单，但请求体类型为 JSON。请把类型改为“表单”，或改为“文本”以按原样发送。',
  ],
  notFields: [
    'A form is made of named fields. Give the body as an object, or as name=value pairs.',
    '表单由带名称的字段组成。请把请求体写成对象，或 name=value 形式。',
  ],
  notFile: [
    'With the body type File, the body must be one file and nothing else, such as {example}.',
    '请求体类型为“文件”时，请求体必须恰好是一个文件，例如 {example}。',
  ],
  misplacedFile: [
    'The file "{name}" cannot be sent there. Choose the body type Multipart or File, or send its content as text with .base64.',
    '文件“{name}”不能在该位置发送。请把请求体类型改为“多部分表单”或“文件”，或用 .base64 以文本形式发送其内容。',
  ],
  noBoundary: [
    'The Content-Type header says multipart/form-data but names no boundary. Choose the body type Multipart, which adds one.',
    'Content-Type 请求头为 multipart/form-data，但没有指定 boundary。请把请求体类型改为“多部分表单”，它会自动添加。',
  ],
  emptyList: [
    '"{name}" is an empty list or object, which a query or form cannot carry: the server would act as if it were not there. Nothing was sent. Give it a value, or null to leave it out.',
    '“{name}”是空列表或空对象，查询参数和表单无法表示它，服务器会当作没有该项。请求未发送。请为它赋值，或用 null 表示省略。',
  ],
  twice: [
    '"{name}" would be sent twice, once as a key of an object that is spread into fields. Nothing was sent. Leave that key out.',
    '“{name}”会被发送两次，其中一次来自被展开为字段的对象。请求未发送。请去掉该对象中的这个键。',
  ],
  noPlace: [
    'The parameter "{name}" cannot reach the request, because the body has no fields to add it to. Place it with {example}, or remove it.',
    '参数“{name}”无法进入请求，因为请求体不是由字段组成的。请用 {example} 放置它，或将其删除。',
  ],
  overCredential: [
    'The parameter "{name}" has the name of a field that carries a credential. Rename or remove the parameter.',
    '参数“{name}”与携带凭据的字段同名。请重命名或删除该参数。',
  ],
  namesake: [
    'The parameter "{name}" is sent beside a header or field of much the same name, which keeps its value. To fill that one, write {example} there.',
    '参数“{name}”会另行发送，名称相近的请求头或字段仍保持原值。如需填入该处，请在那里写 {example}。',
  ],
  skipped: [
    'The argument "{name}" was not sent: it is no parameter, and the request already sets it.',
    '未发送“{name}”：它不是已声明的参数，而请求中已设置了该项。',
  ],
  nullArgument: [
    'The argument "{name}" was not sent: it is null, which a query or form cannot carry.',
    '未发送“{name}”：它的值为 null，查询参数和表单无法表示。',
  ],
  credentialInHost: [
    'A credential cannot stand in the host of a URL, or after a #. Put it in the path, the query, a header or the body.',
    '凭据不能出现在 URL 的主机部分或 # 之后。请把它放在路径、查询参数、请求头或请求体中。',
  ],
  removedSecret: [
    'A secret was removed here when the flow was exported, and "[redacted]" was left. Put a credential in its place, such as {example}.',
    '导出工作流时，此处的密钥被替换成了“[redacted]”。请改用凭据，例如 {example}。',
  ],
  noKey: ['Name the header or parameter that carries the credential.', '请填写用于携带凭据的请求头或参数名。'],
});
