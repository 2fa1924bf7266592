import { isDone } from '../../core/engine/host.ts';
import { defineKind } from '../../core/engine/kind.ts';
import { FlowError } from '../../core/failure.ts';
import { isObject, toText, type Json, type JsonObject } from '../../core/json.ts';
import { reads } from '../../core/references/parse.ts';
import { wholeReference } from '../../core/references/resolve.ts';
import { isBlank } from './body.ts';
import { errors } from './errors.ts';
import { httpProblems } from './problems.ts';
import { allowsBody, buildRequest, config } from './request.ts';

export const http = defineKind({
  kind: 'http',
  config,
  // A file body that reads an input tells a model that this parameter is a file.
  inputs({ config: { body, bodyType } }) {
    const whole = bodyType === 'file' ? wholeReference(body.tree) : undefined;
    const isInput = whole && reads(whole, 'inputs') && whole.path.length === 1;
    return isInput ? [{ name: String(whole.path[0]), type: 'file' }] : [];
  },
  outputs: () => [{ name: 'body' }, { name: 'status', type: 'number' }, { name: 'headers', type: 'object' }],
  problems: httpProblems,
  unused: (config) => (allowsBody(config) || !isBlank(config.body) ? [] : [['config', 'bodyType']]),
  forModel: ({ status, body = null, verbatim }) =>
    status === undefined ? undefined : { status, body, ...(verbatim !== undefined && { verbatim }) },
  fromModel: (result, { headers = {} }) => ({
    headers,
    ...(isResponse(result) ? result : { status: 200, body: result }),
  }),
  retriesItself: true,
  resources: { url: 'url', query: 'query', headers: 'headers', body: 'body', credential: 'credential' },
  changesData: ({ method }) => !/^(GET|HEAD|OPTIONS|)$/i.test(toText(method)),
  sendsArguments: true,
  effect: (context) => ({ type: 'http', ...buildRequest(context).request }),
  run(context) {
    const { span, config, node, approved } = context;
    const { request: built, warnings } = buildRequest(context);
    for (const warning of warnings) span.emit({ type: 'warning', warning });
    const { type: _type, ...request } = approved?.type === 'http' ? approved : { type: 'http', ...built };
    return context.retry(span, async (isLast) => {
      const response = await span.perform('http', { ...request, ...(config.asFile && { asFile: true }) });
      context.redactions.addResponse(response);
      const { status, body } = response;
      if (config.acceptAnyStatus ? isLast || !node.retry?.statuses?.includes(status) : isDone(status)) return response;
      const [url = ''] = request.url.split('?');
      throw new FlowError(errors.status({ method: request.method, url, status, body: toText(body).slice(0, 500) }));
    });
  },
});

/** Tells a whole response from a body alone. */
function isResponse(value: Json): value is JsonObject {
  const parts = ['status', 'headers', 'body', 'verbatim'];
  return isObject(value) && typeof value.status === 'number' && Object.keys(value).every((key) => parts.includes(key));
}
