import { toToolName } from '../../../core/flow/edits/names.ts';
import { toText, type JsonObject, listOf, objectOf } from '../../../core/json.ts';
import { literalText } from '../../../core/references/target.ts';
import { codeNode, type Place } from '../draft.ts';
import { errors } from '../errors.ts';
import { referencesIn } from '../references.ts';
import { countOf, asText, type SourceNode } from '../source.ts';
import { readBy, type Converted, type Step } from '../step.ts';
import { at } from '../view.ts';
import { toCode } from './code.ts';
import { withCredentials } from './credentials.ts';
import { convertCopy, settleArguments, type RunInputs } from './delegates.ts';
import { withScheme } from './http.ts';
import { modelOutputs, modelSettings, promptOf, soundSchema } from './llm.ts';

export function convertAgent(step: Step): Converted {
  const { config } = step.node;
  step.drop('maxContextTokens');
  return {
    body: {
      kind: 'agent',
      inputs: { prompt: promptOf(step, ['prompt', 'query']) },
      uses: listOf(config.tools).flatMap((tool) => addTool(step, objectOf(tool))),
      config: {
        ...modelSettings(step),
        maxIterations: countOf(config.maxIterations) ?? 10,
        tokenBudget: countOf(config.maxTokenBudget),
        toolResultChars: countOf(config.maxToolResultChars) ?? 4000,
        memory: false,
      },
    },
    view: { fields: { ...modelOutputs(step), output: at('response'), iterations: at('iterations') } },
  };
}

function addTool(step: Step, tool: JsonObject): string[] {
  const { draft, source, toolName } = step.conversion;
  const written = asText(tool.name) || asText(tool.id);
  const implementation = asText(tool.implementation);
  const target = tool.type === 'canvas_node' ? source.byId.get(implementation) : undefined;
  if (!target && tool.type !== 'builtin_code' && !(tool.type === 'builtin_http' && implementation.trim())) {
    step.note(errors.toolLeftOut({ tool: written }));
    return [];
  }
  const name = toolName(toToolName(written));
  if (name !== written) step.note(errors.toolRenamed({ tool: written, name }));
  let parameters = objectOf(tool.schema);
  if (!parameters.properties) {
    const names = target ? askedBy(target) : tool.type === 'builtin_code' ? readBy(implementation) : [];
    parameters = { properties: Object.fromEntries(names.map((key) => [key, {}])) };
    step.note(errors.toolParameters({ tool: written, names: names.join(', ') || '—' }));
  }
  parameters = { ...parameters, type: 'object', properties: objectOf(parameters.properties) };
  if (!Array.isArray(parameters.required)) delete parameters.required;
  parameters = soundSchema(step, written, parameters);

  // Without a position, a tool docks under its agent.
  const place = {
    id: draft.newId(/^[\w-]+$/.test(asText(tool.id)) ? asText(tool.id) : name),
    name: draft.newName(name),
  };
  const request = (): JsonObject => withCredentials(step, { url: literalText(withScheme(implementation.trim())) });
  const body = target
    ? copyOf(step, target, place, parameters).body
    : tool.type === 'builtin_code'
      ? codeNode(toCode(implementation))
      : { kind: 'http', config: { method: 'POST', ...request(), body: '{{inputs}}', acceptAnyStatus: true } };
  const description = literalText(asText(tool.description).trim() || written || name);
  return [draft.add(place, { ...body, onError: 'continueErrorOutput', tool: { name, description, parameters } }).id];
}

/** In PatchCat a node's own input wins over an argument, and here the argument would. So such a parameter is renamed. */
function copyOf(step: Step, target: SourceNode, place: Place, parameters: JsonObject): Converted {
  const properties = Object.entries(objectOf(parameters.properties));
  const filled = (name: string): boolean =>
    Object.hasOwn(target.inputs, name) && toText(target.inputs[name]).replace(/\s/g, '') !== `{{global_input.${name}}}`;
  const renamed = (name: string): string => (filled(name) ? `${name}_value` : name);
  parameters.properties = Object.fromEntries(properties.map(([name, schema]) => [renamed(name), schema]));
  if (parameters.required) parameters.required = listOf(parameters.required).map(asText).map(renamed);
  const runInputs: RunInputs = new Map(properties.map(([name]) => [name, ['inputs', renamed(name)]]));
  const converted = convertCopy(step, target, place, runInputs);
  const replaced = settleArguments(converted, Object.keys(parameters.properties));
  for (const name of replaced) delete converted.body.inputs?.[name];
  if (replaced.length > 0) step.conversion.note(target, errors.calledInputs({ names: replaced.join(', ') }));
  return converted;
}

const mainInputs = new Map([
  ['llm', 'prompt'],
  ['agent', 'prompt'],
  ['knowledge', 'query'],
  ['loop', 'items'],
]);

function askedBy({ type, inputs, config }: SourceNode): string[] {
  const referenced = referencesIn([inputs, config]).flatMap(({ id, path }) =>
    id === 'global_input' ? [String(path[0])] : [],
  );
  const read = [...readBy(asText(config.script ?? config.code)), mainInputs.get(type) ?? []].flat();
  return [...new Set([...referenced, ...read.filter((name) => !Object.hasOwn(inputs, name))])];
}
