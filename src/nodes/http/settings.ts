import { isObject } from '../../core/json.ts';
import type { Template } from '../../core/references/template.ts';
import { defineMessages } from '../../i18n/messages.ts';
import { timeoutControl } from '../code/settings.ts';
import type { Control, KindSettings } from '../settings.ts';
import { bodyTypes, isBlank, type BodyType } from './body.ts';
import { methods } from './request.ts';

const t = defineMessages({
  method: ['Method', '请求方法'],
  url: ['URL', 'URL'],
  toolHint: [
    'Place a parameter with {example}. An unplaced one replaces the query entry or body field of its name, or is added.',
    '用 {example} 放置参数。未放置的参数会替换同名的查询参数或请求体字段；没有同名项时则追加。',
  ],
  credential: ['Credential', '凭据'],
  query: ['Query', '查询参数'],
  addQuery: ['Add query parameter', '添加查询参数'],
  headers: ['Headers', '请求头'],
  addHeader: ['Add header', '添加请求头'],
  bodyType: ['Body type', '请求体类型'],
  json: ['JSON', 'JSON'],
  form: ['Form', '表单'],
  multipart: ['Multipart', '多部分表单'],
  text: ['Text', '文本'],
  file: ['File', '文件'],
  fileHint: ['A reference to one file. Its bytes are the body.', '对一个文件的引用，其内容即请求体。'],
  multipartHint: ['A field that refers to a file uploads it.', '引用文件的字段会上传该文件。'],
  body: ['Body', '请求体'],
  addField: ['Add form field', '添加表单字段'],
  asFile: ['Keep the response as a file', '将响应保存为文件'],
  asFileHint: [
    'Also a web page, CSV or JSON, for a Document node to read.',
    '网页、CSV 和 JSON 也保存为文件，供文档节点读取。',
  ],
  anyStatus: ['Accept any status', '接受任何状态码'],
  anyStatusHint: [
    'Otherwise 300 and above, except 304, is a failure.',
    '否则 300 及以上的状态码（304 除外）视为失败。',
  ],
  inputs: ['Inputs', '输入'],
});

interface Config {
  method: string;
  body: Template;
  bodyType: BodyType;
}

function bodyControl({ body, bodyType }: Config): Control {
  const shared = { key: 'body', label: t('body') };
  if (bodyType === 'json') return { ...shared, type: 'json', placeholder: '{"key": "value"}' };
  if (bodyType === 'file') return { ...shared, type: 'text', hint: t('fileHint') };
  if (bodyType !== 'text' && (isBlank(body) || isObject(body.source)))
    return {
      ...shared,
      type: 'pairs',
      add: t('addField'),
      hint: bodyType === 'multipart' ? t('multipartHint') : undefined,
    };
  return { ...shared, type: 'text', lines: 3 };
}

export const settings: KindSettings<Config> = ({ node, config, onlyTool }) => {
  const hasBody = !['GET', 'HEAD'].includes(config.method) || !isBlank(config.body);
  const typeChoices = bodyTypes.map((value) => ({ value, label: t(value) }));
  const hint = onlyTool ? t('toolHint', { example: '{{inputs.name}}' }) : undefined;
  const inputs = { type: 'inputs', label: t('inputs') } as const;
  // A pasted request keeps its values in inputs, and they are the first thing to change.
  const readsInputs = !onlyTool && JSON.stringify(node.config).includes('{{inputs.');
  return {
    main: [
      { type: 'url', key: 'url', label: t('url'), hint, placeholder: 'https://api.example.com/orders', curl: true },
      { type: 'choice', key: 'method', label: t('method'), choices: methods.map((value) => ({ value, label: value })) },
      { type: 'credential', key: 'credential', label: t('credential') },
      { type: 'pairs', key: 'query', label: t('query'), add: t('addQuery') },
      { type: 'pairs', key: 'headers', label: t('headers'), add: t('addHeader'), headers: true },
      hasBody && { type: 'choice', key: 'bodyType', label: t('bodyType'), choices: typeChoices },
      hasBody && bodyControl(config),
      readsInputs && inputs,
    ],
    advanced: [
      !readsInputs && inputs,
      timeoutControl(),
      { type: 'switch', key: 'asFile', label: t('asFile'), hint: t('asFileHint') },
      { type: 'switch', key: 'acceptAnyStatus', label: t('anyStatus'), hint: t('anyStatusHint') },
    ],
  };
};
