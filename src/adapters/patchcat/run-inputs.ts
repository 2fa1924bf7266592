import { namer } from '../../core/flow/edits/names.ts';
import type { Field } from '../../core/flow/types.ts';
import { own, sameJson, type Json, type Path, objectOf } from '../../core/json.ts';
import { writeReference } from '../api-import/literal.ts';
import { codeNode, type Draft, type Stage } from './draft.ts';
import { isTrigger, type Source, type SourceNode } from './source.ts';

/** The Input field that a chat fills with its earlier turns. It is null outside a chat. */
export const historyField = 'conversationHistory';

/** The run inputs in which a PatchCat chat passes its earlier turns, and its message. */
export const historyInputs = ['chat_history', 'conversation_history', 'history'];
export const messageInputs = ['query', 'user_query', 'input'];

/** The one of these parameters that a PatchCat chat also fills with its message. */
function messageParameter(names: string[]): string | undefined {
  const likely = [...messageInputs, 'message', 'prompt', 'question', 'text'];
  return names.length === 1 ? names[0] : names.find((name) => likely.includes(name));
}

/** JavaScript that writes out a list of messages, a line each. */
export function historyAsText(messages: string): string {
  return `${messages}.map(({ role, content }) => (role === 'user' ? 'User: ' : 'Assistant: ') + content).join('\\n')`;
}

export function toField(name: string, value: Json): Field {
  if (name === historyField && value === null) return { name, type: 'array' };
  const type = Array.isArray(value) ? 'array' : typeof value;
  const typed = value !== null && (type === 'array' || type === 'object' || type === 'number' || type === 'boolean');
  return { name, type: typed ? type : 'text', default: value };
}

/** An input node's parameters, with the file's run inputs laid over their defaults. */
export function parametersOf({ globalInputs }: Source, { id, inputs }: SourceNode): [string, Json][] {
  const values = new Map(Object.entries(inputs).map(([name, value]) => [name, own(globalInputs, name) ?? value]));
  for (const [name, value] of Object.entries(objectOf(own(globalInputs, id)))) values.set(name, value);
  return [...values].filter(([name]) => name.trim());
}

/** Where a run input is read. It is `sure` when it always has a value. */
type Origin = { stage: Stage; at: Path; sure: boolean };

/** The trigger fields that stand for PatchCat's run inputs, on the canvas and in a chat. */
export class RunInputFields {
  /** The input nodes' parameters that are run inputs too, and the node of each. */
  readonly parameters = new Map<string, SourceNode>();
  readonly #message: string | undefined;
  readonly #freeName: (wanted: string) => string;
  #extra: { stage: Stage; fields: Field[] } | undefined;

  constructor(
    readonly source: Source,
    readonly draft: Draft,
    readonly stageOf: (node: SourceNode) => Stage | undefined,
  ) {
    const names = Object.keys(source.globalInputs);
    for (const node of source.order.filter(isTrigger)) {
      for (const [name, value] of parametersOf(source, node)) {
        names.push(name);
        const shared = own(source.globalInputs, name);
        if (!this.parameters.has(name) && (shared === undefined || sameJson(shared, value)))
          this.parameters.set(name, node);
      }
    }
    this.#message = messageParameter([...this.parameters.keys()]);
    this.#freeName = namer(names, '_');
  }

  /** Two Input nodes cannot share a field, so only the parameter that stands for the run input keeps its name. */
  fieldName(node: SourceNode, name: string): string {
    return this.parameters.get(name) === node ? name : this.#freeName(name);
  }

  /** The Input node for run inputs that are no parameter of another. */
  extra(field?: Field): Stage {
    if (!this.#extra) {
      const { draft } = this;
      const corner = this.source.order[0]?.position;
      const position = corner && { x: corner.x - 320, y: corner.y };
      const place = { id: draft.newId('global_input'), name: draft.newName('Run inputs'), position };
      this.#extra = { stage: { ...place, depth: -1, links: [], guards: new Map() }, fields: [] };
      draft.add(this.#extra.stage, { kind: 'input', config: { fields: this.#extra.fields } });
    }
    const { stage, fields } = this.#extra;
    if (field && !fields.some(({ name }) => name === field.name)) fields.push(field);
    return stage;
  }

  originOf(name: string): Origin {
    const value = own(this.source.globalInputs, name);
    const sure = this.parameters.has(name) || value !== undefined;
    if (!sure && historyInputs.includes(name))
      return this.#inChat('history', `inputs.messages?.length ? ${historyAsText('inputs.messages')} : null`);
    if (!sure && messageInputs.includes(name)) {
      if (this.#message === undefined) return { stage: this.extra(toField('query', null)), at: ['query'], sure };
      return this.#inChat('message', 'inputs.messages && inputs.message', this.originOf(this.#message));
    }
    const owner = this.parameters.get(name);
    return { stage: (owner && this.stageOf(owner)) ?? this.extra(toField(name, value ?? null)), at: [name], sure };
  }

  /** A message fills a flow's first text field, so the one that PatchCat would fill goes first. */
  putMessageFirst(): void {
    const { nodes } = this.draft;
    const owner = this.#message === undefined ? undefined : this.parameters.get(this.#message);
    const holder = owner ? this.stageOf(owner) : this.#extra?.stage;
    const place = nodes.findIndex(({ id }) => id === holder?.id);
    const fields = (nodes[place]?.config?.fields ?? []) as Field[];
    const index = fields.findIndex(({ name }) => (owner ? name === this.#message : messageInputs.includes(name)));
    if (index < 0) return;
    fields.unshift(...fields.splice(index, 1));
    nodes.unshift(...nodes.splice(place, 1));
  }

  /** A Code node for a value that only a chat gives. */
  #inChat(role: string, expression: string, message?: Origin): Origin {
    const from = this.extra(toField(historyField, null));
    const inputs = {
      messages: writeReference(from.id, [historyField]),
      ...(message && { message: writeReference(message.stage.id, message.at) }),
    };
    const links = [{ from }, ...(message ? [{ from: message.stage }] : [])];
    const stage = this.draft.derive(from, role, codeNode(`return ${expression};`, inputs), links);
    return { stage, at: [], sure: false };
  }
}
