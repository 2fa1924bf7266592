import { defineMessages } from '../../i18n/messages.ts';

/** Setup help for a preset, by its id. */
export const presetHint = defineMessages({
  openai: [
    'Create a key at platform.openai.com. In a browser, a wrong key looks like a network failure.',
    '在 platform.openai.com 创建密钥。在浏览器中，密钥错误会表现为网络故障。',
  ],
  anthropic: [
    'Create a key in a workspace at platform.claude.com. A key without a workspace also needs the header anthropic-workspace-id.',
    '在 platform.claude.com 的工作区中创建密钥。不属于工作区的密钥还需要请求头 anthropic-workspace-id。',
  ],
  gemini: ['Create a key at aistudio.google.com.', '在 aistudio.google.com 创建密钥。'],
  deepseek: ['Create a key at platform.deepseek.com.', '在 platform.deepseek.com 创建密钥。'],
  qwen: [
    'Create a key in Alibaba Cloud Model Studio. For an international account, change dashscope to dashscope-intl in the address.',
    '在阿里云百炼创建密钥。国际站账号请把地址中的 dashscope 改为 dashscope-intl。',
  ],
  kimi: [
    'Create a key at platform.moonshot.ai. For a key from the Chinese platform, change .ai to .cn in the address.',
    '在 Kimi 开放平台创建密钥。国内平台的密钥请把地址中的 .ai 改为 .cn。',
  ],
  zhipu: [
    'Create a key at bigmodel.cn. For a key from z.ai, change open.bigmodel.cn to api.z.ai in the address.',
    '在智谱开放平台 bigmodel.cn 创建密钥。z.ai 的密钥请把地址中的 open.bigmodel.cn 改为 api.z.ai。',
  ],
  siliconflow: [
    'Create a key in the SiliconFlow console. For an international account, change .cn to .com in the address.',
    '在硅基流动控制台创建密钥。国际站账号请把地址中的 .cn 改为 .com。',
  ],
  openrouter: [
    'Create a key at openrouter.ai. For an agent, choose a model that supports tools.',
    '在 openrouter.ai 创建密钥。智能体需要选择支持工具调用的模型。',
  ],
  xai: ['Create a key at console.x.ai.', '在 console.x.ai 创建密钥。'],
  groq: ['Create a key at console.groq.com.', '在 console.groq.com 创建密钥。'],
  mistral: ['Create a key at console.mistral.ai.', '在 console.mistral.ai 创建密钥。'],
  azure: [
    "Replace RESOURCE with your resource's name, and enter your deployment's name as the model.",
    '把 RESOURCE 换成你的资源名称，模型一栏填写部署名称。',
  ],
  ollama: [
    "Needs no key. Unless this page is on localhost, add its origin to OLLAMA_ORIGINS. Ollama's context may be only 4k tokens: raise OLLAMA_CONTEXT_LENGTH for agents.",
    '无需密钥。若本页面不在 localhost 上，请把它的源加入 OLLAMA_ORIGINS。Ollama 的上下文可能只有 4k，运行智能体前请调大 OLLAMA_CONTEXT_LENGTH。',
  ],
  lmstudio: [
    "Needs no key. Start LM Studio's server and turn on its CORS setting.",
    '无需密钥。请启动 LM Studio 的服务器并打开 CORS 设置。',
  ],
  llamacpp: [
    'Needs no key unless llama-server runs with --api-key. Tools need a model whose chat template has them, and --jinja in older versions.',
    '除非 llama-server 设置了 --api-key，否则无需密钥。使用工具时，模型的对话模板须支持工具，旧版本还需启用 --jinja。',
  ],
  vllm: [
    'Tools need vLLM to run with --enable-auto-tool-choice and --tool-call-parser.',
    '使用工具时，vLLM 需要带上 --enable-auto-tool-choice 和 --tool-call-parser 启动。',
  ],
  custom: [
    'Any OpenAI-compatible server that allows requests from this page (CORS). The address usually ends in /v1.',
    '任何允许本页面跨域访问（CORS）的 OpenAI 兼容服务。地址通常以 /v1 结尾。',
  ],
});
