import type { Failure } from '../../core/failure.ts';
import { repointReferences } from '../../core/flow/edits/rename.ts';
import { fileVersion } from '../../core/flow/schema.ts';
import type { FlowNode } from '../../core/flow/types.ts';
import { isObject, textOf, type JsonObject } from '../../core/json.ts';
import { kinds } from '../../nodes/kinds.ts';
import { stringsIn } from '../api-import/literal.ts';
import type { NewCredential } from '../secrets/new-credential.ts';
import { Conversion } from './conversion.ts';
import { guardsOf, type Draft, type Place, type Stage } from './draft.ts';
import { errors } from './errors.ts';
import { convertAgent } from './nodes/agent.ts';
import { convertAggregator } from './nodes/aggregator.ts';
import { convertCode } from './nodes/code.ts';
import { convertCondition, portOf } from './nodes/condition.ts';
import { convertLoop, convertSubWorkflow } from './nodes/delegates.ts';
import { convertHttp } from './nodes/http.ts';
import { convertLlm } from './nodes/llm.ts';
import {
  convertMemory,
  convertInput,
  convertKnowledge,
  convertOutput,
  convertPrompt,
  convertUnknown,
} from './nodes/plain.ts';
import { readSource, asText, type SourceNode } from './source.ts';
import { Step, type Converted } from './step.ts';

const converters = new Map<string, (step: Step) => Converted>([
  ['input', convertInput],
  ['prompt', convertPrompt],
  ['llm', convertLlm],
  ['code', convertCode],
  ['output', convertOutput],
  ['condition', convertCondition],
  ['aggregator', convertAggregator],
  ['http', convertHttp],
  ['agent', convertAgent],
  ['loop', convertLoop],
  ['sub_workflow', convertSubWorkflow],
  ['knowledge', convertKnowledge],
  ['memory', convertMemory],
]);

export type PatchCatImport = {
  file: unknown;
  /** What could not be carried over. */
  notes: Failure[];
  /** Secrets that the PatchCat file held. The new file only names their credentials. */
  secrets: NewCredential[];
};

/** Turns a PatchCat export or preset into a Tabloom file made of ordinary kinds. */
export function convertPatchCat(data: unknown): PatchCatImport {
  const source = readSource(data);
  const conversion = new Conversion(source, (step) => (converters.get(step.node.type) ?? convertUnknown)(step));
  const { draft } = conversion;
  // The file's own ids, names and positions are taken before any node is generated.
  const places = new Map<SourceNode, Place>();
  for (const node of source.byId.values()) {
    const { id, label, position } = node;
    const name = draft.newName(label);
    conversion.names.set(node, name);
    places.set(node, { id: draft.newId(id.replace(/[^\w-]/g, '_')), name, position });
    if (position) draft.claim(position);
  }
  const roots = source.order.flatMap((node) => addStep(conversion, node, places.get(node)!));
  // PatchCat runs every node, while here a node must hang from a trigger once there is one.
  if (draft.nodes.some(({ kind }) => kind === 'input')) {
    for (const root of roots) draft.connect([{ from: conversion.start() }], root);
  }
  conversion.runInputs.putMessageFirst();
  const { id, name, description } = source.about;
  const names = new Map(draft.nodes.map(({ id, name }) => [id, name]));
  const flow = {
    id: asText(id) || 'patchcat',
    name: asText(name) || 'PatchCat',
    description: asText(description) || undefined,
    nodes: draft.nodes.map((node) => withNames(node, names)),
    edges: draft.edges,
  };
  // Through JSON, to shed what is undefined.
  const file: unknown = JSON.parse(JSON.stringify({ format: 'tabloom', version: fileVersion, flows: [flow] }));
  return {
    file,
    notes: [...conversion.notes.values()],
    secrets: [...conversion.secrets.values()].filter(({ value }) => value),
  };
}

/** References to ids such as `llm-1` were written as `$('llm-1')`, before all the names were known. */
function withNames(node: Draft['nodes'][number], names: ReadonlyMap<string, string>): FlowNode | typeof node {
  const whole: FlowNode = { inputs: {}, uses: [], ...node, config: (node.config ?? {}) as JsonObject };
  const named = repointReferences(whole, kinds, new Map(), names);
  return named === whole ? node : named;
}

/** Returns the step's first node if nothing leads to it. */
function addStep(conversion: Conversion, node: SourceNode, place: Place): string[] {
  const { draft, done } = conversion;
  const links = node.incoming.map(({ from, handle }) => {
    const { stage } = done.get(from)!;
    return handle === undefined ? draft.after(stage) : { from: stage, port: portOf(conversion, from, handle) };
  });
  const needs = node.type === 'aggregator' ? 'any' : 'all';
  const stage: Stage = { ...place, depth: node.depth, links, guards: guardsOf(place.id, links, needs) };
  const step = new Step(conversion, node, stage, conversion.scopeOf(node, stage));
  noteScrubbed(step);
  const { body, view, ports } = conversion.convert(step);
  draft.add(stage, { description: node.description || undefined, ...body });
  done.set(node, { stage: Object.assign(stage, { ports }), view });

  const [entry = stage.id] = step.chain;
  draft.connect(links, entry);
  step.chain.forEach((from, index) => draft.edges.push({ from, to: step.chain[index + 1] ?? stage.id }));
  if (needs === 'all' && links.length > 1 && stage.guards.size > 0)
    draft.nodes.findLast(({ id }) => id === entry)!.join = 'all';
  return links.length === 0 && body.kind !== 'input' ? [entry] : [];
}

function noteScrubbed(step: Step): void {
  const isScrubbed = (text: string): boolean => /\[(LOCAL_PATH_REDACTED|MASKED_SECRET)\]/.test(text);
  for (const [setting, value] of Object.entries({ ...step.node.inputs, ...step.node.config }))
    if (stringsIn(value).some(isScrubbed)) step.note(errors.scrubbed({ setting }));
}

/** PatchCat files carry no marker, so they are known by their shape: two lists, and nodes of PatchCat's types. */
export function isPatchCat(data: unknown): boolean {
  if (!isObject(data) || 'format' in data || !Array.isArray(data.nodes) || !Array.isArray(data.edges)) return false;
  if (data.nodes.length === 0) return 'globalInputs' in data || 'metadata' in data;
  // React Flow itself has the types `input` and `output`, and Dify keeps its types in `data`, so one match is not enough.
  const known = data.nodes.filter((node) => isObject(node) && converters.has(textOf(node.type)) && isObject(node.data));
  return known.length * 2 >= data.nodes.length;
}
