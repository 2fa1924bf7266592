import { credentialFor, toCurlNode } from '../../../src/adapters/api-import/curl-node.ts';
import { outlineCurl, type CurlValue, type Use } from '../../../src/adapters/api-import/curl-outline.ts';
import { run } from '../../support/run.ts';
import { calls, says, scriptedModel } from '../../support/scripted-model.ts';

/** A cURL command as the dialog imports it. By default the switches stay as they were offered. */
export function paste(command: string, choose = (value: CurlValue): Use => value.guess) {
  const outline = outlineCurl(command);
  const uses = outline.values.map(choose);
  const secret = [...uses.keys()].filter((index) => uses[index] === 'credential');
  const named = new Map(secret.map((index) => [index, { ...credentialFor(outline, index), name: `key${index}` }]));
  const origins = [new URL(outline.request.url).origin];
  const credentials = Object.fromEntries(
    secret.map((index) => [`key${index}`, { value: outline.values[index].sample as string, origins }]),
  );
  return { ...toCurlNode(outline, uses, named), credentials };
}

const fileWith = (...nodes: object[]) => ({ format: 'tabloom', version: 2, flows: [{ id: 'flow', nodes }] });

export function runAsStep({ config, samples, credentials }: ReturnType<typeof paste>) {
  return run(fileWith({ id: 'request', kind: 'http', config, inputs: samples }), { credentials });
}

/** Has an agent call the HTTP node once, with these arguments. */
export function callTool(node: { config: object; tool: { name: string } }, given: object, credentials = {}) {
  const model = scriptedModel([calls(node.tool.name, given), says('Done')]);
  const agent = { id: 'agent', kind: 'agent', uses: ['request'], inputs: { prompt: 'Go' } };
  return run(fileWith(agent, { ...node, id: 'request', kind: 'http' }), { model, credentials });
}

export function runAsTool({ config, parameters, credentials }: ReturnType<typeof paste>, given: object) {
  const tool = { name: 'request', description: 'Sends it.', parameters };
  return callTool({ config, tool }, given, credentials);
}
