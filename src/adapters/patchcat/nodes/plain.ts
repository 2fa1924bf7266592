import type { JsonObject } from '../../../core/json.ts';
import { codeNode, type Stage } from '../draft.ts';
import { errors } from '../errors.ts';
import { parametersOf, toField } from '../run-inputs.ts';
import { countOf, isTrigger } from '../source.ts';
import type { Converted, Step } from '../step.ts';
import { at, type View } from '../view.ts';

function fieldsOf(names: string[]): Record<string, View> {
  return Object.fromEntries(names.map((name) => [name, at(name)]));
}

export function convertInput(step: Step): Converted {
  const { node, conversion, scope } = step;
  if (step.stage && isTrigger(node)) {
    const parameters = parametersOf(conversion.source, node);
    const fields = parameters.map(([name, value]) => toField(conversion.runInputs.fieldName(node, name), value));
    const parts: Record<string, View> = Object.fromEntries(
      parameters.map(([name], index) => [name, at(fields[index]!.name)]),
    );
    const renamed = parameters.flatMap(([name], index) =>
      name === fields[index]!.name ? [] : [{ name, field: fields[index]!.name }],
    );
    for (const names of renamed) step.note(errors.renamedField(names));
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
  const body = {
    kind: 'output',
    inputs: Object.fromEntries(names.map(([name, given]) => [given, inputs[name] ?? null])),
  };
  return { body, view: { fields: { finalResult, renderedAt } } };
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
  const context = { script: "output.chunks.length > 0 ? output.context : ''" };
  return {
    body: {
      kind: 'knowledge',
      // PatchCat finds nothing for an empty query, while here a missing one stops the whole flow.
      inputs: { query: query === '' ? ' ' : query },
      config: { knowledgeBaseId: step.text('knowledgeBaseId'), topK: countOf(config.topK, 100) ?? 3 },
    },
    view: {
      fields: {
        result: context,
        context,
        chunks: at('chunks'),
        searchMode: { value: step.text('searchMode') || 'hybrid' },
      },
    },
  };
}

/** A kind that Tabloom does not know either, which it shows as a placeholder and refuses to run. */
export function convertUnknown(step: Step): Converted {
  const { type, config } = step.node;
  step.note(errors.unknownType({ type }));
  return { body: { kind: `patchcat-${type}`, inputs: step.inputs(), config }, view: at() };
}
