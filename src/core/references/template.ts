import { isObject, type Json, type Path } from '../json.ts';
import type { Expression } from './expression.ts';
import {
  isExpression,
  isReference,
  parseText,
  reads,
  referencesIn,
  type Malformed,
  type Part,
  type Reference,
} from './parse.ts';
import { resolveTree } from './resolve.ts';

export type Tree =
  | { type: 'literal'; value: Json }
  | { type: 'text'; parts: Part[] }
  | { type: 'list'; items: Tree[] }
  | { type: 'object'; entries: [string, Tree][] };

/** A JSON value with the references in its strings parsed. */
export class Template {
  readonly tree: Tree;
  /** Each with the path of its string inside the value. The paths inside expressions are among them. */
  readonly references: { reference: Reference; at: Path }[] = [];
  readonly expressions: { expression: Expression; at: Path }[] = [];
  /** The `{{credentials.NAME}}` in it. They are not among `references`, as only the Host knows their values. */
  readonly credentials: { reference: Reference; at: Path }[] = [];
  /** What reads like a reference in an object's key. Keys stay as written. */
  readonly inKeys: Reference[] = [];
  readonly malformed: { text: string; fault: Malformed['fault']; at: Path }[] = [];
  /** The first Jinja statement of each text that closes one, such as `{% if a %}`. It stays as written. */
  readonly statements: { text: string; at: Path }[] = [];

  constructor(readonly source: Json) {
    this.tree = this.read(source, []);
  }

  /** Whether it holds a reference or an expression. */
  get varies(): boolean {
    return this.references.length + this.expressions.length > 0;
  }

  /** Its value, if nothing in it is filled in. */
  get constant(): Json | undefined {
    return this.varies || this.credentials.length + this.malformed.length > 0
      ? undefined
      : resolveTree(this.tree, { rootOf: () => undefined });
  }

  private read(value: Json, at: Path): Tree {
    if (typeof value === 'string') return this.readText(value, at);
    if (Array.isArray(value)) return { type: 'list', items: value.map((item, i) => this.read(item, [...at, i])) };
    if (!isObject(value)) return { type: 'literal', value };
    for (const key of Object.keys(value))
      if (key.includes('{{')) this.inKeys.push(...parseText(key).parts.flatMap(referencesIn));
    const entries = Object.entries(value).map(([key, item]): [string, Tree] => [key, this.read(item, [...at, key])]);
    return { type: 'object', entries };
  }

  private readText(text: string, at: Path): Tree {
    const { parts, malformed } = parseText(text);
    const [first] = malformed;
    if (first) {
      const end = first.end > first.start + 2 ? first.end : first.start + 40;
      this.malformed.push({ text: text.slice(first.start, Math.min(end, first.start + 300)), fault: first.fault, at });
    }
    if (text.includes('{%')) {
      const literal = parts.filter((part) => typeof part === 'string').join('');
      const [statement] = /\{%-?\s*(?:if|for)\s[^%\n]{1,100}%\}/.exec(literal) ?? [];
      if (statement && /\{%-?\s*end(?:if|for)/.test(literal)) this.statements.push({ text: statement, at });
    }
    for (const part of parts) {
      if (isReference(part))
        (reads(part, 'credentials') ? this.credentials : this.references).push({ reference: part, at });
      else if (isExpression(part)) {
        this.expressions.push({ expression: part, at });
        for (const reference of part.paths) this.references.push({ reference, at });
      }
    }
    return { type: 'text', parts };
  }
}
