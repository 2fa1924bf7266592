import type { Message, ToolSpec } from '../../../core/agent/message.ts';
import type { ModelRequest } from '../../../core/engine/host.ts';
import { propertiesOf } from '../../../core/flow/json-schema.ts';
import { isObject, own, tryParseJson, type Json, type JsonObject, listOf } from '../../../core/json.ts';

export type Call = { name: string; arguments: JsonObject };

/** One reply: calls, an answer in Markdown, or the structured answer that a schema asks for. */
export type Reply = { reasoning?: string; calls?: Call[]; text?: string; data?: Json };

/** Gives nothing when the request is not one that it knows. */
export type Script = (scene: Scene) => Reply | undefined;

/** A request, read the way that scripts need it. */
export class Scene {
  /** The user's messages, oldest first, and the latest of them. */
  readonly said: string[];
  readonly text: string;
  private readonly turn: Message[];
  private readonly chinese: boolean;

  constructor(readonly request: ModelRequest) {
    const { messages, system } = request;
    this.said = messages.flatMap(({ role, content }) => (role === 'user' ? content : []));
    this.text = this.said.at(-1) ?? '';
    this.turn = messages.slice(messages.findLastIndex(({ role }) => role === 'user') + 1);
    // "900 EUR" is in no language, so it takes that of what came before.
    const worded = [system, ...this.said].findLast((text) => /\p{sc=Han}|[a-z]{2}/u.test(text));
    this.chinese = /\p{sc=Han}/u.test(worded ?? '');
  }

  /** The wording in the user's language, which need not be the page's. */
  say(english: string, chinese: string): string {
    return this.chinese ? chinese : english;
  }

  /** A reply that is only this wording. */
  answer(english: string, chinese: string): Reply {
    return { text: this.say(english, chinese) };
  }

  /** A reply that calls tools, with this wording as its reasoning. */
  act(english: string, chinese: string, ...calls: Call[]): Reply {
    return { reasoning: this.say(english, chinese), calls };
  }

  tool(name: RegExp): ToolSpec | undefined {
    return this.request.tools.find((tool) => name.test(tool.name));
  }

  /** What the tool returned since the user last spoke. */
  result(tool: ToolSpec): Json | undefined {
    return latestResult(this.turn, tool);
  }

  /** What the tool last returned in the whole conversation. */
  remembered(tool: ToolSpec): Json | undefined {
    return latestResult(this.request.messages, tool);
  }

  /** The answer to a failure, a decline or any other result that a script cannot use. */
  cannotFinish(tool: ToolSpec, result: Json): Reply {
    const lead = this.say(`I could not finish. \`${tool.name}\` returned:`, `未能完成。\`${tool.name}\` 返回：`);
    return { text: `${lead}\n\n${quote(typeof result === 'string' ? result : JSON.stringify(result))}` };
  }
}

function latestResult(messages: Message[], { name }: ToolSpec): Json | undefined {
  const content = messages.findLast((message) => message.role === 'tool' && message.name === name)?.content;
  return content === undefined ? undefined : (tryParseJson(content) ?? content);
}

/** Gives each parameter the first value whose pattern fits its name, since users name parameters as they like. */
export function call(tool: ToolSpec, ...values: [name: RegExp, value: Json | undefined][]): Call {
  const entries = Object.keys(propertiesOf(tool.parameters)).flatMap((name): [string, Json][] => {
    const value = values.find(([pattern]) => pattern.test(name))?.[1];
    return value === undefined ? [] : [[name, value]];
  });
  return { name: tool.name, arguments: Object.fromEntries(entries) };
}

/** The value of a key in a result, or in an object inside it such as an HTTP body. The innermost wins. */
export function find(result: Json | undefined, key: string): Json | undefined {
  if (!isObject(result)) return undefined;
  const inner = Object.values(result).map((value) => find(value, key));
  return inner.find((value) => value !== undefined) ?? own(result, key);
}

/** A result that is a number, or holds one under the first of these keys. */
export function numberIn(result: Json | undefined, ...keys: string[]): number | undefined {
  const candidates = [result, ...keys.map((key) => find(result, key))];
  return candidates.map((value) => (typeof value === 'string' && value ? Number(value) : value)).find(isNumber);
}

function isNumber(value: unknown): value is number {
  return Number.isFinite(value);
}

/** Text from a tool or a user, kept from being read as Markdown. */
export function plain(value: Json | undefined): string {
  const text = typeof value === 'string' ? value : JSON.stringify(value ?? null);
  return text.replace(/[\\`*[\]<|~]|(?<!\w)_/g, '\\$&');
}

export function quote(text: string): string {
  return plain(text).replace(/^/gm, '> ');
}

export function bullets(items: Json | undefined): string {
  return listOf(items)
    .map((item) => `- ${plain(item)}`)
    .join('\n');
}

/** Every field of a result as a list, so that a field which the user adds to the tool shows in the answer. */
export function fieldList(result: JsonObject): string {
  const fields = Object.entries(isObject(result.body) ? result.body : result);
  return fields.map(([name, value]) => `- **${plain(name)}**: ${plain(value)}`).join('\n');
}
