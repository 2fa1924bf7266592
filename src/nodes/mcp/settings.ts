import { defineMessages } from '../../i18n/messages.ts';
import { timeoutControl } from '../code/settings.ts';
import type { KindSettings } from '../settings.ts';
import type { Config } from './node.ts';

const t = defineMessages({
  server: ['Server', '服务器'],
  url: ['Server URL', '服务器地址'],
  urlHint: ['Its Streamable HTTP endpoint.', '服务器的 Streamable HTTP 端点。'],
  credential: ['Credential', '凭据'],
  headers: ['Headers', '请求头'],
  addHeader: ['Add header', '添加请求头'],
  tools: ['Tools to offer', '提供给智能体的工具'],
});

export const settings: KindSettings<Config> = ({ config: { server } }) => ({
  main: [
    { type: 'localServer', key: 'server', label: t('server') },
    !server && { type: 'url', key: 'url', label: t('url'), hint: t('urlHint'), placeholder: 'https://example.com/mcp' },
    !server && { type: 'credential', key: 'credential', label: t('credential') },
    { type: 'serverTools', key: 'allow', label: t('tools') },
  ],
  advanced: [
    !server && { type: 'pairs', key: 'headers', label: t('headers'), add: t('addHeader'), headers: true },
    timeoutControl(),
  ],
});
