/*
 * Reads the plain YAML that Tabloom writes, many times faster than the yaml package, which would take seconds over a
 * large folder. It gives up at anything else, faults included, and a property holds it to the package's results.
 */
import { tryParseJson, type Json, type JsonObject } from '../../../core/json.ts';

const unusual = new Error('Not plain YAML');
const deepest = 400;
// oxlint-disable-next-line no-control-regex -- these are what it looks for
const oddCharacter = /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff]/;
const entry = /^([A-Za-z_][\w-]{0,200}):(?: (.+))?$/;
const words = new Map<string, Json>([
  ['true', true],
  ['false', false],
  ['null', null],
]);

/** Undefined if the text is anything but plain. */
export function parsePlain(text: string): Json | undefined {
  const unix = text.replaceAll('\r\n', '\n');
  if (!unix.endsWith('\n') || oddCharacter.test(unix)) return undefined;
  try {
    const lines = new Lines(unix.slice(0, -1).split('\n'));
    const value = lines.collection(0);
    return lines.indent() < 0 ? value : undefined;
  } catch (error) {
    if (error === unusual) return undefined;
    throw error;
  }
}

function scalar(text: string): Json {
  if (/^[\p{L}_/$(]/u.test(text) && !/: |:$| #|\t| $|^(?:true|false|null)$/i.test(text)) return text;
  if (/^(?:0|-?[1-9]\d{0,14})(?:\.\d+)?$/.test(text)) return Number(text);
  if (/^'[^']*'$/.test(text)) return text.slice(1, -1);
  if (text === '[]') return [];
  if (text === '{}') return {};
  if (/^\{ \w+: [\w.-]+(?:, \w+: [\w.-]+)* \}$/.test(text)) {
    const map: JsonObject = {};
    for (const pair of text.slice(2, -2).split(', ')) {
      const [, key, value = ''] = entry.exec(pair) ?? [];
      map[newKey(map, key)] = scalar(value);
    }
    return map;
  }
  const value = /^".*"$/.test(text) ? tryParseJson(text) : words.get(text);
  if (value === undefined) throw unusual;
  return value;
}

function newKey(map: JsonObject, key: string | undefined): string {
  if (key === undefined || key in map) throw unusual;
  return key;
}

class Lines {
  private at = 0;

  constructor(private readonly lines: string[]) {}

  /** Moves past empty lines and unindented comments, and gives the next line's indent. Negative at the end. */
  indent(): number {
    while (this.lines[this.at] === '' || this.lines[this.at]?.startsWith('#')) this.at++;
    const indent = this.lines[this.at]?.search(/[^ ]|$/);
    return indent ?? -1;
  }

  collection(indent: number): Json {
    if (indent > deepest || this.indent() !== indent) throw unusual;
    const value = this.rest(indent).startsWith('- ') ? this.list(indent) : this.map(indent);
    if (this.indent() > indent) throw unusual;
    return value;
  }

  private rest(indent: number): string {
    return this.lines[this.at]?.slice(indent) ?? '';
  }

  private list(indent: number): Json[] {
    const list: Json[] = [];
    while (this.indent() === indent) {
      if (!this.rest(indent).startsWith('- ')) throw unusual;
      const item = this.rest(indent + 2);
      const isMap = entry.test(item);
      if (isMap) this.lines[this.at] = ' '.repeat(indent + 2) + item;
      list.push(isMap ? this.collection(indent + 2) : this.value(item, indent));
    }
    return list;
  }

  private map(indent: number): JsonObject {
    const map: JsonObject = {};
    while (this.indent() === indent) {
      const [, key, written] = entry.exec(this.rest(indent)) ?? [];
      map[newKey(map, key)] = this.value(written, indent);
    }
    return map;
  }

  private value(written: string | undefined, indent: number): Json {
    this.at++;
    if (written === undefined) return this.collection(indent + 2);
    if (written !== '|' && written !== '|-') return scalar(written);
    const margin = ' '.repeat(indent + 2);
    const block: string[] = [];
    for (let line; (line = this.lines[this.at]) === '' || line?.startsWith(margin); this.at++)
      block.push(line.slice(margin.length));
    while (block.at(-1) === '') block.pop();
    if (!/^\S/.test(block[0] ?? '') || !block.at(-1)?.trim() || /^\s+$/.test(this.rest(0))) throw unusual;
    return block.join('\n') + (written === '|' ? '\n' : '');
  }
}
