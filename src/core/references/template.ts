import { isObject, type Json, type Path } from '../json.ts';
import { parseText, reads, type Part, type Reference } from './parse.ts';
import { resolveTree } from './resolve.ts';

export type Tree =
  | { type: 'literal'; value: Json }
  | { type: 'text'; parts: Part[] }
  | { type: 'list'; items: Tree[] }
  | { type: 'object'; entries: [string, Tree][] };

/** A JSON value with the references in its strings parsed. */
export class Template {
  readonly tree: Tree;
  /** Each with the path of its string inside the value. */
  readonly references: { reference: Reference; at: Path }[] = [];
  /** The `{{credentials.NAME}}` in it. They are not among `references`, as only the Host knows their values. */
  readonly credentials: { reference: Reference; at: Path }[] = [];
  /** What reads like a reference in an object's key. Keys stay as written. */
  readonly inKeys: Reference[] = [];
  readonly malformed: { text: string; at: Path }[] = [];

  constructor(readonly source: Json) {
    this.tree = this.read(source, []);
  }

  /** Its value, if nothing in it is filled in. */
  get constant(): Json | undefined {
    const varies = this.references.length + this.credentials.length + this.malformed.length > 0;
    return varies ? undefined : resolveTree(this.tree, { rootOf: () => undefined });
  }

  private read(value: Json, at: Path): Tree {
    if (typeof value === 'string') return this.readText(value, at);
    if (Array.isArray(value)) return { type: 'list', items: value.map((item, i) => this.read(item, [...at, i])) };
    if (!isObject(value)) return { type: 'literal', value };
    for (const key of Object.keys(value))
      if (key.includes('{{')) this.inKeys.push(...parseText(key).parts.filter((part) => typeof part !== 'string'));
    const entries = Object.entries(value).map(([key, item]): [string, Tree] => [key, this.read(item, [...at, key])]);
    return { type: 'object', entries };
  }

  private readText(text: string, at: Path): Tree {
    const { parts, malformed } = parseText(text);
    const open = malformed[0];
    if (open !== undefined) this.malformed.push({ text: text.slice(open, open + 40).replace(/(\}\}).*/s, '$1'), at });
    for (const reference of parts) {
      if (typeof reference === 'string') continue;
      (reads(reference, 'credentials') ? this.credentials : this.references).push({ reference, at });
    }
    return { type: 'text', parts };
  }
}
