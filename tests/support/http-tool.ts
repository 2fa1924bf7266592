import { agent, chainOf } from './flows.ts';
import { run } from './run.ts';
import { calls, says, scriptedModel } from './scripted-model.ts';

/** An agent with one HTTP tool, `api`. `schema` is its parameters, and `tool` the rest of its tool block. */
export const withHttpTool = (config: object, schema: object, tool: object = {}) =>
  chainOf([
    agent(['api']),
    {
      id: 'api',
      kind: 'http',
      config,
      tool: { name: 'api', description: 'Calls the API.', parameters: { type: 'object', ...schema }, ...tool },
    },
  ]);

/** Has a model call the tool `api` once. `told` is what the model got back. */
export async function callTool(flow: object, args: object | string, options: object = {}) {
  const model = scriptedModel([calls('api', args), says('Done')]);
  const result = await run(flow, { model, ...options });
  const warnings: string[] = result.eventsOf('warning').map(({ warning }) => warning.message);
  return { ...result, warnings, told: model.requests[1]?.messages.at(-1).content as string };
}
