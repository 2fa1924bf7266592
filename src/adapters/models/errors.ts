import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('model', {
  badURL: [
    'The base URL of the connection "{name}" is not valid. Write it like https://api.example.com/v1, without a user name or password.',
    '连接“{name}”的接口地址无效。请写成 https://api.example.com/v1 的形式，且不要包含用户名或密码。',
  ],
  badHeader: [
    'The API key or a header of the connection "{name}" has a character that cannot be sent. Copy and paste it again.',
    '连接“{name}”的 API 密钥或请求头含有无法发送的字符。请重新复制粘贴。',
  ],
  badBody: [
    'The extra fields (body) of the connection "{name}" are not a JSON object.',
    '连接“{name}”的附加字段（body）不是 JSON 对象。',
  ],
  reservedField: [
    'The extra fields (body) of the connection "{name}" set "{field}", which only Tabloom may set. Remove it.',
    '连接“{name}”的附加字段（body）设置了“{field}”，而它只能由 Tabloom 设置。请删除该字段。',
  ],
  noModel: [
    'No model is chosen for the connection "{name}". Choose one in the connection or the node. For the command, set OPENAI_MODEL, or TABLOOM_CONNECTION_<NAME>_MODEL for a named connection.',
    '连接“{name}”还没有选择模型。请在连接或节点中选择。使用命令行时，请设置 OPENAI_MODEL；具名连接请设置 TABLOOM_CONNECTION_<NAME>_MODEL。',
  ],
  wrongKey: [
    '"{name}" refused the API key. Check that the key is complete, still active and made for this provider. The server said: {detail}',
    '“{name}”拒绝了 API 密钥。请确认密钥完整、仍然有效且属于该服务商。服务器返回：{detail}',
  ],
  missingKey: [
    '"{name}" needs an API key. Add one to the connection. The server said: {detail}',
    '“{name}”需要 API 密钥，请在连接中填写。服务器返回：{detail}',
  ],
  forbidden: [
    '"{name}" denied access. Check what the API key may use, and from which region. The server said: {detail}',
    '“{name}”拒绝访问。请检查 API 密钥的权限和所在地区。服务器返回：{detail}',
  ],
  noCredit: [
    'The account behind "{name}" is out of credit or quota. Top it up, or use another connection. The server said: {detail}',
    '“{name}”的账户余额或配额不足。请充值或改用其他连接。服务器返回：{detail}',
  ],
  unknownModel: [
    '"{name}" has no model "{model}". Choose one from its model list. The server said: {detail}',
    '“{name}”没有模型“{model}”。请从模型列表中选择。服务器返回：{detail}',
  ],
  missingV1: [
    '{url} is not a model API: the base URL of "{name}" probably lacks /v1. Try {suggestion}. The server said: {detail}',
    '{url} 不是模型接口，“{name}”的接口地址可能缺少 /v1。请尝试 {suggestion}。服务器返回：{detail}',
  ],
  notAnAPI: [
    '{url} did not answer like a model API. Check the base URL of "{name}". The server said: {detail}',
    '{url} 的响应不像模型接口。请检查“{name}”的接口地址。服务器返回：{detail}',
  ],
  redirected: [
    '{url} redirects elsewhere, and a model request follows no redirect. Put the final address in the connection "{name}".',
    '{url} 发生了重定向，而模型请求不会跟随重定向。请在连接“{name}”中填写最终地址。',
  ],
  contextTooLong: [
    'The request is too long for the context of "{model}". Shorten the prompt or the tool results, start a new conversation, or choose a model with a larger context. The server said: {detail}',
    '请求超出了“{model}”的上下文长度。请缩短提示词或工具结果、开始新对话，或改用上下文更长的模型。服务器返回：{detail}',
  ],
  promptCut: [
    'The request is too long for the context of "{model}": "{name}" read only {read} tokens of it and dropped the rest. Raise OLLAMA_CONTEXT_LENGTH and restart Ollama, shorten the prompt or the tool results, or start a new conversation.',
    '请求超出了“{model}”的上下文长度：“{name}”只读取了 {read} 个 token，其余内容被丢弃。请调大 OLLAMA_CONTEXT_LENGTH 并重启 Ollama、缩短提示词或工具结果，或开始新对话。',
  ],
  contextFilled: [
    'The request and its answer outgrew the context of "{model}" ({context} tokens), so "{name}" dropped part of the request while answering. Raise OLLAMA_CONTEXT_LENGTH and restart Ollama, shorten the prompt, or lower the reasoning effort.',
    '请求加上回答超出了“{model}”的上下文长度（{context} 个 token），“{name}”在回答途中丢弃了部分请求。请调大 OLLAMA_CONTEXT_LENGTH 并重启 Ollama、缩短提示词，或调低推理强度。',
  ],
  unchecked: [
    '"{name}" did not say whether the whole request fits the context of "{model}", and Ollama drops what does not. Let any proxy in front of it pass on /api/, and keep Ollama up to date and the model loaded.',
    '“{name}”没有说明请求是否完全在“{model}”的上下文长度之内，而 Ollama 会丢弃超出的部分。请让前置代理转发 /api/，将 Ollama 更新到最新版本，并保持模型已加载。',
  ],
  noChat: [
    '"{model}" on "{name}" cannot chat: it is probably an embedding model. Choose a chat model. The server said: {detail}',
    '“{name}”上的“{model}”不能用于对话，它可能是向量模型。请选择对话模型。服务器返回：{detail}',
  ],
  noPictures: [
    '"{model}" on "{name}" cannot see pictures, and was sent these: {files}. Choose a model with vision. The server said: {detail}',
    '“{name}”上的“{model}”无法识别图片，而本次请求包含：{files}。请改用支持视觉的模型。服务器返回：{detail}',
  ],
  demoPictures: [
    'The demo model cannot see pictures, so it cannot read {files}. Connect a model with vision.',
    '演示模型无法识别图片，因此读不了 {files}。请连接支持视觉的模型。',
  ],
  scaled: [
    '"{file}" was scaled from {from} to {to} pixels for the model, and sent upright as {mediaType}.',
    '“{file}”已从 {from} 像素缩小到 {to} 像素，并摆正后以 {mediaType} 格式发送给模型。',
  ],
  redrawn: [
    '"{file}" was sent to the model upright, as {mediaType}.',
    '“{file}”已摆正并以 {mediaType} 格式发送给模型。',
  ],
  badPicture: [
    'The picture "{file}" is damaged, or in a format that cannot be read here. Save it as JPEG or PNG.',
    '图片“{file}”已损坏，或其格式在此无法读取。请另存为 JPEG 或 PNG。',
  ],
  hugePicture: [
    'The picture "{file}" has {width}×{height} pixels, too many to scale. Save a smaller copy.',
    '图片“{file}”有 {width}×{height} 像素，大到无法缩放。请另存一份较小的副本。',
  ],
  noCanvas: [
    '"{file}" must be scaled, turned or converted for the model, which needs the optional package @napi-rs/canvas. Install it with: npm install @napi-rs/canvas',
    '“{file}”需要缩放、旋转或转换后才能发给模型，这需要可选依赖 @napi-rs/canvas。请运行 npm install @napi-rs/canvas 安装。',
  ],
  unreadFile: [
    'A model cannot read "{file}" ({type}). It takes pictures, documents and text in UTF-8.',
    '模型无法读取“{file}”（{type}）。它只能接收图片、文档和 UTF-8 文本。',
  ],
  onlyNamed: [
    'The model cannot read "{file}" ({type}). It was told the name, so that it can hand the file to a tool.',
    '模型无法读取“{file}”（{type}）。已告知其文件名，以便把文件交给工具。',
  ],
  notUtf8: [
    '"{file}" is not UTF-8 text. Save it as UTF-8 ("CSV UTF-8" in Excel), or read it with a Document node and set its encoding.',
    '“{file}”不是 UTF-8 文本。请另存为 UTF-8（Excel 中为“CSV UTF-8”），或用文档节点读取并设置其编码。',
  ],
  textOnly: [
    '"{file}" went to the model as text, without its pictures and charts.',
    '“{file}”以文本形式发送给模型，不含其中的图片和图表。',
  ],
  textOnlyAt: [
    '"{file}" went to the model as text, without the pictures and charts on these pages: {places}.',
    '“{file}”以文本形式发送给模型，不含以下页面中的图片和图表：{places}。',
  ],
  longScan: [
    '"{file}" has {count} scanned pages, and at most {limit} can go to a model as pictures. Split the file.',
    '“{file}”有 {count} 页扫描件，而最多只能把 {limit} 页作为图片发给模型。请拆分该文件。',
  ],
  noTools: [
    '"{model}" on "{name}" does not support tools. Choose a model that does, or turn on tool calling in the server. The server said: {detail}',
    '“{name}”上的“{model}”不支持工具调用。请改用支持的模型，或在服务器上开启工具调用。服务器返回：{detail}',
  ],
  needsResponses: [
    '"{model}" needs the Responses API for this request. Set the API of the connection "{name}" to Responses. The server said: {detail}',
    '“{model}”处理此请求需要 Responses API。请把连接“{name}”的接口类型改为 Responses。服务器返回：{detail}',
  ],
  tooManyTools: [
    '"{name}" takes at most {limit} tools, but this agent has {count}. Remove some, or move them to a sub-agent.',
    '“{name}”最多支持 {limit} 个工具，而此智能体有 {count} 个。请删减，或移到子智能体中。',
  ],
  rateLimited: [
    '"{name}" is limiting the rate of requests (429). Try again later, or lower its requests in flight. The server said: {detail}',
    '“{name}”正在限流（429）。请稍后重试，或调低并发请求数。服务器返回：{detail}',
  ],
  overMinuteLimit: [
    'The request has more tokens than the account behind "{name}" may use in a minute on "{model}", so waiting does not help. Shorten it, lower the max answer tokens, or have the rate limit raised. The server said: {detail}',
    '请求的 token 数超过了“{name}”的账户每分钟可用于“{model}”的上限，等待也无济于事。请缩短请求、调低回答的最大 token 数，或申请提高限额。服务器返回：{detail}',
  ],
  waitTooLong: [
    '{cause} It asks for a wait of {seconds} s, more than the {limit} s that a run waits.',
    '{cause} 对方要求等待 {seconds} 秒，超过了运行最多等待的 {limit} 秒。',
  ],
  serverError: [
    '"{name}" failed on its side ({status}). Try again later. The server said: {detail}',
    '“{name}”的服务端出错（{status}）。请稍后重试。服务器返回：{detail}',
  ],
  badToolCall: [
    '"{model}" wrote a tool call that "{name}" refused. Try again, or choose a stronger model. The server said: {detail}',
    '“{model}”生成的工具调用被“{name}”拒绝。请重试或改用更强的模型。服务器返回：{detail}',
  ],
  lostCall: [
    '"{model}" wrote something, but "{name}" passed on no answer: probably a tool call that it could not read. Try again, or choose a stronger model.',
    '“{model}”生成了内容，但“{name}”没有返回回答，可能是无法解析其中的工具调用。请重试或改用更强的模型。',
  ],
  empty: [
    '"{model}" on "{name}" gave an empty answer ({detail}). Try again, reword the prompt, or choose another model.',
    '“{name}”上的“{model}”返回了空回答（{detail}）。请重试、修改提示词或改用其他模型。',
  ],
  unfinished: [
    '"{model}" on "{name}" did not finish its answer ({detail}). Try again, or choose another model.',
    '“{name}”上的“{model}”没有完成回答（{detail}）。请重试或改用其他模型。',
  ],
  refused: [
    '"{name}" refused the request ({status}). Check the model and its settings. The server said: {detail}',
    '“{name}”拒绝了请求（{status}）。请检查模型及其设置。服务器返回：{detail}',
  ],
  adjusted: [
    '"{model}" refused {parameter}, so the request is adjusted and sent again. The server said: {detail}',
    '“{model}”不接受 {parameter}，已调整请求并重新发送。服务器返回：{detail}',
  ],
  leftOut: [
    '"{model}" on "{name}" does not take {parameter}, so it answered without. Clear that setting, or choose another model.',
    '“{name}”上的“{model}”不接受 {parameter}，本次回答未使用该设置。请清除该设置或改用其他模型。',
  ],
  filtered: [
    'The content filter of "{name}" stopped the answer ({detail}). Reword the prompt, or use another model.',
    '“{name}”的内容过滤中止了回答（{detail}）。请修改提示词或改用其他模型。',
  ],
  broken: [
    'The answer from "{name}" broke off before its end. Check the network and try again.',
    '来自“{name}”的回答中途断开。请检查网络后重试。',
  ],
  silent: [
    '"{name}" timed out: it sent nothing for {seconds} s. Try again, or raise the idle timeout of the connection.',
    '“{name}”超时：{seconds} 秒内没有任何响应。请重试，或调大连接的空闲超时。',
  ],
  unreachable: [
    'Could not connect to "{name}" at {url} ({detail}). Check the base URL, and that the server is running.',
    '无法连接到“{name}”（{url}，{detail}）。请检查接口地址，并确认服务器正在运行。',
  ],
  blocked: [
    'The browser could not reach "{name}" at {url}. Likely causes: the server does not allow requests from {page} (CORS), the API key is wrong (some providers hide that from browsers), or the address or the network is at fault.',
    '浏览器无法访问“{name}”（{url}）。可能的原因：服务器不允许来自 {page} 的跨域请求（CORS）；API 密钥错误（有些服务商不会向浏览器说明）；地址或网络有问题。',
  ],
  insecure: [
    'The browser blocks "{name}" at {url}, because an https page may not call a public http address. Use its https address.',
    '浏览器拦截了“{name}”（{url}）：https 页面不能访问公网的 http 地址。请改用 https 地址。',
  ],
  localDown: [
    'The browser could not reach "{name}" at {url}. Check that the server is running and allows requests from {page} (CORS): OLLAMA_ORIGINS in Ollama, the CORS setting in LM Studio.',
    '浏览器无法访问“{name}”（{url}）。请确认服务器正在运行，并允许来自 {page} 的跨域请求（CORS）：Ollama 需设置 OLLAMA_ORIGINS，LM Studio 需打开 CORS 设置。',
  ],
  localBlocked: [
    "{cause} Also allow local network access in the browser's settings for this site. Safari, and any page on public http, cannot reach local servers: open Tabloom from localhost instead.",
    '{cause} 另外，请在浏览器的网站设置中允许访问本地网络。Safari 和公网 http 页面无法访问本地服务器，请改从 localhost 打开 Tabloom。',
  ],
  noEmbeddings: [
    '"{model}" on "{name}" gives no embeddings. Choose an embedding model; llama-server must also run with --embeddings. The server said: {detail}',
    '“{name}”上的“{model}”不能生成向量。请选择向量模型；llama-server 还需要带上 --embeddings 启动。服务器返回：{detail}',
  ],
  embeddingTooLong: [
    'A text is longer than "{name}" embeds at once. Start llama-server with a larger batch, such as -b 4096 -ub 4096. The server said: {detail}',
    '有文本超过了“{name}”单次可向量化的长度。请用更大的批大小启动 llama-server，例如 -b 4096 -ub 4096。服务器返回：{detail}',
  ],
  embeddingCut: [
    'A text is longer than the context of "{model}" on "{name}", which would embed only its start. Choose an embedding model with a larger context.',
    '有文本超过了“{name}”上“{model}”的上下文长度，只有开头部分能被向量化。请改用上下文更长的向量模型。',
  ],
  badEmbeddings: [
    '"{model}" on "{name}" did not return one vector for each text. Check that it is an embedding model.',
    '“{name}”上的“{model}”没有为每段文本返回一个向量。请确认它是向量模型。',
  ],
});
