// Files as a model knows them: by name.
import type { NodeContext } from '../engine/kind.ts';
import { FlowError } from '../failure.ts';
import { errors } from '../files/errors.ts';
import { filesIn, isFile, takesFiles, type FileValue } from '../files/file.ts';
import { freeName } from '../files/media-types.ts';
import { propertiesOf, requiredOf, typeOf } from '../flow/json-schema.ts';
import { excerpt, objectOf, toText, tryParseJson, type Json, type JsonObject } from '../json.ts';
import { limits } from '../limits.ts';
import { reads } from '../references/parse.ts';
import type { Message, ToolSpec } from './message.ts';

/** The files that one model can name. No two contents share a name, or a tool might be handed the wrong one. */
export class NamedFiles {
  private readonly byName = new Map<string, FileValue>();

  constructor(messages: readonly Message[] = []) {
    for (const message of messages) if (message.role !== 'assistant') message.files?.forEach((file) => this.add(file));
  }

  get names(): string[] {
    return [...this.byName.keys()];
  }

  /** Gives the file under the name that the model knows it by. */
  add({ name: wanted, mediaType, size, id }: FileValue): FileValue {
    const name = freeName(wanted, (each) => (this.byName.get(each)?.id ?? id) !== id);
    const file: FileValue = { type: 'file', name, mediaType, size, id };
    this.byName.set(name, file);
    return file;
  }

  /** A tool's arguments with a file in the place of each name. */
  resolve(given: JsonObject, parameters: JsonObject): JsonObject {
    return mapFileArguments(given, parameters, (name, parameter) => {
      const file = this.byName.get(toText(name));
      if (file) return file;
      throw new FlowError(errors.unknownName({ parameter, value: excerpt(name), names: this.names.join(', ') || '—' }));
    });
  }

  /** The other way, for arguments that hold files already, such as those that a person has edited. */
  asNames(given: JsonObject, parameters: JsonObject): JsonObject {
    return mapFileArguments(given, parameters, (value) => (isFile(value) ? this.add(value).name : value));
  }

  /** A tool as the model sees it. An optional file is not offered while there is none to give. */
  describe(spec: ToolSpec): ToolSpec {
    const wanted = fileParameters(spec.parameters);
    if (wanted.length === 0) return spec;
    const names = `The files are: ${JSON.stringify(this.names)}.`;
    const properties = Object.entries(propertiesOf(spec.parameters)).flatMap(([name, schema]): [string, Json][] => {
      if (!wanted.includes(name)) return [[name, schema]];
      if (this.byName.size === 0 && !requiredOf(spec.parameters).includes(name)) return [];
      const isList = typeOf(objectOf(schema)) === 'files';
      const how = isList ? 'The names of files in the conversation.' : 'The name of a file in the conversation.';
      const description = [toText(objectOf(schema).description), how, names].filter(Boolean).join(' ');
      return [
        [name, isList ? { type: 'array', items: { type: 'string' }, description } : { type: 'string', description }],
      ];
    });
    return { ...spec, parameters: { ...spec.parameters, properties: Object.fromEntries(properties) } };
  }
}

function fileParameters(parameters: JsonObject): string[] {
  const properties = Object.entries(propertiesOf(parameters));
  return properties.flatMap(([name, schema]) => (takesFiles({ type: typeOf(objectOf(schema)) }) ? name : []));
}

function mapFileArguments(
  given: JsonObject,
  parameters: JsonObject,
  change: (value: Json, parameter: string) => Json,
): JsonObject {
  const changed = fileParameters(parameters).flatMap((name): [string, Json][] => {
    const value = Object.hasOwn(given, name) ? given[name] : null;
    if (value === null || value === undefined) return [];
    return [[name, Array.isArray(value) ? value.map((item) => change(item, name)) : change(value, name)]];
  });
  return changed.length > 0 ? { ...given, ...Object.fromEntries(changed) } : given;
}

/** What a node's `files` input holds: a file, or lists of them, in which an empty place is passed over. */
export function attachedTo({ inputs, planNode, files }: NodeContext): FileValue[] {
  const items = [inputs.files].flat(3 as 1).filter((item) => item !== undefined && item !== null && item !== '');
  // An input of that name that holds no file and that the node's own text reads is the author's, like any other.
  const isRead = planNode.references.some(
    ({ reference }) => reads(reference, 'inputs') && reference.path[0] === 'files',
  );
  if (isRead && filesIn(items).length === 0) return [];
  const attached = items.map((item) => {
    if (!isFile(item)) throw new FlowError(errors.notFile({ place: 'files', value: excerpt(item ?? null) }));
    // Later turns let in whatever a message holds.
    if (files.heldIn(item).length === 0) throw new FlowError(errors.foreign({ name: item.name }));
    return item;
  });
  if (attached.length > limits.messageFiles)
    throw new FlowError(errors.tooMany({ limit: limits.messageFiles, count: attached.length }));
  return attached;
}

/** A file that a reference puts into a prompt is only its description there, which is seldom what the author meant. */
export function warnOfDescribed({ files, span }: NodeContext, prompt: string, attached: FileValue[]): void {
  const described = Array.from(prompt.matchAll(/\{"type":"file","name":.{1,600}?"id":"[\da-f]{64}"\}/g), ([text]) =>
    tryParseJson(text),
  );
  for (const { id, name } of files.heldIn(described))
    if (!attached.some((file) => file.id === id))
      span.emit({ type: 'warning', warning: errors.onlyDescribed({ name }) });
}
