import { type JsonObject, objectOf, type Json, type Path } from '../../../core/json.ts';
import { wholeReference } from '../../../core/references/resolve.ts';
import { Template } from '../../../core/references/template.ts';
import { writeReference } from '../../api-import/literal.ts';
import { unresolved } from '../conversion.ts';
import { codeNode, type Place } from '../draft.ts';
import { errors } from '../errors.ts';
import { referencesIn } from '../references.ts';
import { countOf, asText, type SourceNode } from '../source.ts';
import { type Converted, Step, type Scope } from '../step.ts';
import { at, toScript, type View } from '../view.ts';

const deepest = 5;

/** Where each run input of a called node is read from: a reference's root and path. */
export type RunInputs = Map<string, [root: string, ...path: Path]>;

/**
 * Converts a copy of `target` that sees nothing but its run inputs, as a node does that PatchCat calls.
 * With `inline`, the copy takes the caller's place in the flow.
 */
export function convertCopy(
  caller: Step,
  target: SourceNode,
  place: Place,
  inputs: RunInputs,
  inline = false,
): Converted {
  const callers = [...caller.callers, caller.node];
  if (callers.includes(target) || callers.length > deepest) {
    const note = errors.nesting();
    caller.note(note);
    return { body: codeNode(`throw new Error(${JSON.stringify(note.message)});`), view: at() };
  }
  const scope: Scope = {
    given: [...inputs.keys()],
    offered: [],
    translate(reference) {
      const [name, ...deeper] = reference.path;
      const fallback: Json = reference.fallback === undefined ? '' : reference.fallback;
      if (reference.id !== 'global_input') return unresolved(reference);
      const [root, ...path] = inputs.get(String(name)) ?? [];
      if (root === undefined) return { value: fallback };
      return { reference: writeReference(root, [...path, ...deeper], fallback) };
    },
  };
  const step = new Step(caller.conversion, target, place, scope, inline ? caller.called : true, callers);
  const converted = caller.conversion.convert(step);
  caller.chain.push(...step.chain);
  return converted;
}

/** Takes out the inputs that only pass an argument on, which arrives by itself. Returns those an argument would replace. */
export function settleArguments({ body }: Converted, names: string[]): string[] {
  const entries = Object.entries(body.inputs ?? {});
  const passesOn = ([name, value]: [string, Json]): boolean =>
    names.includes(name) && value === writeReference('inputs', [name], '');
  body.inputs = Object.fromEntries(entries.filter((entry) => !passesOn(entry)));
  return names.filter((name) => Object.hasOwn(body.inputs ?? {}, name));
}

function subflow(step: Step, id: string, inputs: JsonObject): Converted {
  step.note(errors.workflow({ id }));
  return {
    body: { kind: 'subflow', inputs, config: { subflowId: id || 'missing' } },
    view: { fields: { targetWorkflowId: { value: id } }, rest: [] },
  };
}

/** The effective inputs, with the input nodes' parameters that the target may ask for. */
function inputsFor(step: Step, target: SourceNode | undefined): JsonObject {
  return step.inputsFor(JSON.stringify([target?.inputs, target?.config, step.node.config]));
}

export function convertSubWorkflow(step: Step): Converted {
  const { node, conversion } = step;
  const id = step.text('targetWorkflowId', 'workflowId');
  const target = conversion.source.byId.get(id);
  const inputs = new Map(Object.entries(inputsFor(step, target)));
  const mapping = Object.entries(objectOf(node.config.inputMapping)).filter(([, from]) => inputs.has(asText(from)));
  for (const [name, from] of mapping) inputs.set(name, inputs.get(asText(from)) ?? null);
  if (!target) {
    step.drop('outputMapping');
    const { body, view } = subflow(step, id, Object.fromEntries(inputs));
    return { body: { ...body, onError: node.config.allowStub === true ? 'continueRegularOutput' : undefined }, view };
  }

  const runInputs: RunInputs = new Map();
  if (step.called) {
    // A called node has no step before it, so only inputs that pass a run input on can be kept.
    for (const [name, value] of inputs) {
      const { root, byName, path = [], fallback } = wholeReference(new Template(value).tree) ?? {};
      const passesOn = !byName && (root === 'inputs' || root === 'caller') && path.length === 1 && fallback === '';
      if (passesOn) runInputs.set(name, [root, String(path[0])]);
    }
    const lost = [...inputs.keys()].filter((name) => !runInputs.has(name));
    if (lost.length > 0) step.note(errors.calledInputs({ names: lost.join(', ') }));
  } else if (inputs.size > 0) {
    step.before('inputs', codeNode('return inputs;', Object.fromEntries(inputs)));
    for (const name of inputs.keys()) runInputs.set(name, [step.chain.at(-1)!, name]);
  }
  const { body, view } = convertCopy(step, target, step.place, runInputs, true);
  const { fields = {}, rest } = 'fields' in view ? view : { rest: [] };
  const { result } = fields as Record<string, View>;
  const delegated = { delegatedNodeId: { value: id }, delegatedStatus: { value: 'success' } };
  const outputs = { fields: { ...fields, ...delegated }, rest: result && 'at' in result ? result.at : rest };
  if (body.kind !== 'condition') return { body, view: outputs };
  // A sub-workflow node has no branches of its own, so the condition is called, once, instead of being a step.
  const decide = conversion.draft.add(conversion.draft.beside(step.place, 'condition'), body);
  return {
    body: { kind: 'loop', inputs: { items: [0] }, uses: [decide.id] },
    view: { fields: { ...delegated, activeBranch: at('results', 0, 'port') } },
  };
}

const toList = `let { items } = inputs;
try {
  if (typeof items === 'string') items = JSON.parse(items);
} catch {}
items = Array.isArray(items) ? items : items === null || items === '' ? [] : [items];`;

export function convertLoop(step: Step): Converted {
  const { node, conversion } = step;
  const variable = step.text('inputArrayVariable');
  if (referencesIn(variable).length > 0) step.note(errors.unresolved({ setting: 'inputArrayVariable' }));
  const name = step.find([variable, 'items', 'input', 'list']);
  const items = name === undefined ? [] : step.input(name);
  const id = step.text('targetWorkflowId', 'targetNodeId');
  if (!id) {
    const summary = "summary: 'Processed ' + items.length + ' items'";
    const code = `${toList}\nreturn { results: items.map((item, index) => ({ index, item })), items, totalItems: items.length, ${summary} };`;
    return { body: codeNode(code, { items }), view: { fields: {}, rest: [] } };
  }

  const target = conversion.source.byId.get(id);
  const { item: _item, index: _index, ...shared } = inputsFor(step, target);
  const place = conversion.draft.beside(step.place, target?.label ?? 'body');
  // The loop's own `items` is the list, so an effective input of that name travels under another.
  const carried = (key: string): string => (key === 'items' && name !== 'items' ? 'given_items' : key);
  const runInputs: RunInputs = new Map(Object.keys(shared).map((key) => [key, ['caller', carried(key)]]));
  runInputs.set('item', ['inputs', 'item']).set('index', ['inputs', 'index']);
  const each = target ? convertCopy(step, target, place, runInputs) : subflow(step, id, {});
  const replaced = settleArguments(each, ['item', 'index']);
  if (replaced.length > 0) step.note(errors.calledInputs({ names: replaced.join(', ') }));
  conversion.draft.add(place, { ...each.body, onError: 'continueRegularOutput' });

  const inputs = Object.fromEntries(Object.entries(shared).map(([key, value]) => [carried(key), value]));
  const concurrency = countOf(node.config.maxConcurrency, 10) ?? 3;
  const loop = { kind: 'loop', uses: [place.id], config: { concurrency } };
  if (step.called)
    return { body: { ...loop, inputs: { ...inputs, items } }, view: { fields: { outputs: at('results') } } };
  const list = step.before('items', codeNode(`${toList}\nreturn items;`, { items }));
  const run = step.before('loop', { ...loop, inputs: { ...inputs, items: list() } });
  const code = `const errors = new Map(inputs.errors.map(({ index, message }) => [index, message]));
const results = inputs.items.map((item, index) => {
  if (errors.has(index)) return { index, item, status: 'error', error: errors.get(index) };
  const output = inputs.results[index];
  const whole = ${toScript(each.view)};
  return { index, item, status: 'success', output: whole.result && typeof whole.result === 'object' ? whole.result : whole };
});
const outputs = results.filter(({ status }) => status === 'success').map(({ output }) => output);
return { results, outputs, totalItems: results.length, successCount: outputs.length, errorCount: errors.size };`;
  const ran = { items: list(), results: run('results'), errors: run('errors') };
  return { body: codeNode(code, ran), view: { fields: {}, rest: [] } };
}
