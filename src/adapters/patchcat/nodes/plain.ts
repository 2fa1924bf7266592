import { type JsonObject, objectOf } from '../../../core/json.ts';
import { codeNode, type Stage } from '../draft.ts';
import { errors } from '../errors.ts';
import { parametersOf, toField, historyAsText, historyField } from '../run-inputs.ts';
import { countOf, isTrigger } from '../source.ts';
import type { Converted, Step } from '../step.ts';
import { at, type View } from '../view.ts';

function fieldsOf(names: string[]): Record<string, View> {
  return Object.fromEntries(names.map((name) => [name, at(name)]));
}

export function convertInput(step: Step): Converted {
  const { node, conversion, scope } = step;
  if (step.stage && isTrigger(node)) {
    const { source, runInputs } = conversion;
    const named = parametersOf(source, node).map(([name, value]) => ({
      name,
      value,
      field: runInputs.fieldName(node, name),
    }));
    const fields = named.map(({ field, value }) => toField(field, value));
    const parts: Record<string, View> = Object.fromEntries(named.map(({ name, field }) => [name, at(field)]));
    const renamed = named.filter(({ name, field }) => name !== field);
    for (const { name, field } of renamed) step.note(errors.renamedField({ name, field }));
    const view = { fields: { ...parts, output: renamed.length > 0 ? { fields: parts } : at() } };
    return { body: { kind: 'input', config: { fields } }, view };
  }
  const values = Object.entries(node.inputs).map(([name, value]) => [
    name,
    step.resolve(scope.given.includes(name) ? `{{global_input.${name}}}` : value),
  ]);
  const body = codeNode('return inputs;', Object.fromEntries(values) as JsonObject);
  return { body, view: { fields: { ...fieldsOf(Object.keys(node.inputs)), output: at() } } };
}

export function convertPrompt(step: Step): Converted {
  const written = step.find(['template'], false) ? step.input('template') : undefined;
  const view = { fields: { promptText: at('text') } };
  if (typeof written !== 'string') {
    if (step.text('template')) step.note(errors.ignored({ setting: 'config.template' }));
    return { body: { kind: 'prompt', inputs: step.inputs(), config: { template: '{{inputs}}' } }, view };
  }
  return { body: { kind: 'prompt', config: { template: written } }, view };
}

export function convertOutput(step: Step): Converted {
  const inputs = step.inputs();
  const renderedAt = { script: 'new Date().toISOString()' };
  const { stage } = step;
  if (!stage) return { body: codeNode('return inputs;', inputs), view: { fields: { finalResult: at(), renderedAt } } };
  const names = Object.keys(inputs).map((name) => [name, outputName(step, stage, name)] as const);
  const renamed = names.some(([name, given]) => name !== given);
  const finalResult = renamed ? { fields: Object.fromEntries(names.map(([name, given]) => [name, at(given)])) } : at();
  const values = Object.fromEntries(names.map(([name, given]) => [given, inputs[name] ?? null]));
  return { body: { kind: 'output', inputs: values }, view: { fields: { finalResult, renderedAt } } };
}

/** A flow's outputs are merged, so two that can both run must not give one name different values. */
function outputName(step: Step, stage: Stage, name: string): string {
  if (!Object.hasOwn(step.node.inputs, name)) return name;
  const { outputs, echoed } = step.conversion;
  const others = outputs.get(name) ?? [];
  const excludes = (other: Stage): boolean =>
    [...stage.guards].some(([id, port]) => (other.guards.get(id) ?? port) !== port);
  if (!echoed.has(name) && others.every(excludes)) {
    others.push(stage);
    outputs.set(name, others);
    return name;
  }
  const renamed = `${stage.id}_${name}`;
  step.note(errors.outputName({ name, renamed }));
  return renamed;
}

export function convertKnowledge(step: Step): Converted {
  const { config } = step.node;
  step.note(errors.knowledge());
  step.drop('scoreThreshold', 'embedding', 'rerank');
  const query = step.find(['query'], !step.text('query')) ? step.input('query') : step.verbatim('query');
  const searchMode = { value: step.text('searchMode') || 'hybrid' };
  const context = { script: "output.chunks.length > 0 ? output.context : ''" };
  return {
    body: {
      kind: 'knowledge',
      // PatchCat finds nothing for an empty query, while here a missing one stops the whole flow.
      inputs: { query: query === '' ? ' ' : query },
      config: { knowledgeBaseId: step.text('knowledgeBaseId'), topK: countOf(config.topK, 100) ?? 3 },
    },
    view: { fields: { result: context, context, chunks: at('chunks'), searchMode } },
  };
}

/** A kind that Tabloom does not know either, which it shows as a placeholder and refuses to run. */
export function convertUnknown(step: Step): Converted {
  const { type, config } = step.node;
  step.note(errors.unknownType({ type }));
  return { body: { kind: `patchcat-${type}`, inputs: step.inputs(), config }, view: at() };
}

const memoryCode = `const { messages, recentRounds, maxTokens, format } = inputs;
const all = [];
for (const message of messages || []) message.role === 'user' ? all.push([message]) : all.at(-1)?.push(message);
const estimate = (round) => Math.ceil(round.map(({ content }) => content).join('').replace(/[^\\0-~]/g, '....').length / 4);
const rounds = [];
let tokens = 0;
for (const round of all.reverse().slice(0, recentRounds)) {
  if (maxTokens && tokens + estimate(round) > maxTokens) break;
  tokens += estimate(round);
  rounds.unshift(round);
}
const history = rounds.flat();
const truncated = rounds.length < Math.min(all.length, recentRounds);
const session_status = !messages ? 'no_session' : all.length > 0 ? 'active' : 'empty';
return {
  summary: '',
  history: format === 'messages' ? history : ${historyAsText('history')},
  pinned: '',
  meta: { session_status, rounds: rounds.length, tokens, truncated },
};`;

export function convertMemory(step: Step): Converted {
  const { config } = step.node;
  step.note(errors.memory());
  const inputs = {
    messages: step.resolve(`{{global_input.${historyField}}}`),
    recentRounds: objectOf(config.include).recentWindow === false ? 0 : (countOf(config.recentRounds) ?? 5),
    maxTokens: countOf(config.maxTokens) ?? 0,
    format: step.text('format') === 'messages' ? 'messages' : 'text',
  };
  const fields = fieldsOf(['summary', 'history', 'pinned', 'meta']);
  return { body: codeNode(memoryCode, inputs), view: { fields } };
}
