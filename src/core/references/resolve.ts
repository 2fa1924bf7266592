import { FlowError, type Failure } from '../failure.ts';
import { isFile, type FileValue } from '../files/file.ts';
import { copyOf, excerpt, isObject, own, toText, type Json } from '../json.ts';
import { errors } from './errors.ts';
import type { Expression } from './expression.ts';
import {
  formatTarget,
  isExpression,
  isReference,
  quote,
  type Part,
  type Placeholder,
  type Reference,
  type Target,
} from './parse.ts';
import type { Tree } from './template.ts';

/** Where references get their values. */
export interface Scope {
  /** The whole value that a target starts from; undefined for a node that did not run. */
  rootOf(target: Target): Json | undefined;
  /** The value of an expression that has been evaluated. Throws if it failed. */
  resultOf?(expression: Expression): Json;
  /** Unset outside a run, where a note stands in for a file's content. */
  base64Of?(file: FileValue): string | undefined;
}

export function resolveTree(tree: Tree, scope: Scope): Json {
  switch (tree.type) {
    case 'literal':
      return tree.value;
    case 'text': {
      const first = tree.parts[0];
      if (tree.parts.length === 1 && typeof first === 'object') return resolvePlaceholder(first, scope);
      return resolveParts(tree.parts, scope);
    }
    case 'list':
      return tree.items.map((item) => resolveTree(item, scope));
    case 'object':
      return Object.fromEntries(tree.entries.map(([key, item]) => [key, resolveTree(item, scope)]));
  }
}

export function resolveParts(parts: readonly Part[], scope: Scope): string {
  let text = '';
  for (const part of parts) text += typeof part === 'string' ? part : toText(resolvePlaceholder(part, scope));
  return text;
}

export function resolvePlaceholder(placeholder: Placeholder, scope: Scope): Json {
  if (!isExpression(placeholder)) return resolveReference(placeholder, scope);
  if (scope.resultOf) return scope.resultOf(placeholder);
  throw new FlowError(errors.notEvaluated({ expression: quote(placeholder) }));
}

function resolveReference(reference: Reference, scope: Scope): Json {
  const value = peek(reference, scope);
  if (reference.fallback !== undefined) return value ?? copyOf(reference.fallback);
  if (value === undefined) throw new FlowError(explainMissing(reference, scope));
  return value;
}

/** A target's value, or undefined where it is missing. */
export function peek(target: Target, scope: Scope): Json | undefined {
  let value = scope.rootOf(target);
  for (const key of target.path) value = key === 'base64' ? base64In(value, scope) : partOf(value, key);
  return value;
}

function base64In(value: Json | undefined, scope: Scope): Json | undefined {
  if (!isFile(value) || Object.hasOwn(value, 'base64')) return partOf(value, 'base64');
  return scope.base64Of ? scope.base64Of(value) : `(the base64 of ${value.name})`;
}

function partOf(value: Json | undefined, key: string | number): Json | undefined {
  if (isObject(value)) return own(value, String(key));
  if (key === 'length' && (typeof value === 'string' || Array.isArray(value))) return value.length;
  return Array.isArray(value) && /^\d+$/.test(String(key)) ? value[Number(key)] : undefined;
}

/** Inside an expression, text has its characters too, as in JavaScript. */
export function innerPartOf(value: Json | undefined, key: string | number): Json | undefined {
  return typeof value === 'string' && /^\d+$/.test(String(key)) ? value[Number(key)] : partOf(value, key);
}

/** For a message: no more names than anyone would read. */
export function listNames(names: Iterable<string>): string {
  const listed: string[] = [];
  for (const name of names) if (listed.push(listed.length < 30 ? name : '…') > 30) break;
  return listed.join(', ');
}

export function explainMissing(target: Target, scope: Scope, step = partOf): Failure {
  const reference = `{{${formatTarget(target)}}}`;
  let value = scope.rootOf(target);
  if (value === undefined) {
    return errors.notRun({ reference, node: target.root, example: `{{${formatTarget(target)} ?? ""}}` });
  }
  let depth = 0;
  for (let next; depth < target.path.length - 1 && (next = step(value, target.path[depth]!)) !== undefined; depth++)
    value = next;
  const place = formatTarget({ ...target, path: target.path.slice(0, depth) });
  const key = target.path[depth]!;
  if (Array.isArray(value)) return errors.noItem({ reference, place, length: value.length });
  const fields = isObject(value) ? listNames(Object.keys(value)) : '';
  if (fields) return errors.noField({ reference, place, key, fields });
  return errors.noParts({ reference, place, key, value: excerpt(value) });
}

/** The braces that are all of a text. */
export function wholePlaceholder(tree: Tree): Placeholder | undefined {
  const [first, other] = tree.type === 'text' ? tree.parts : [];
  return typeof first === 'object' && other === undefined ? first : undefined;
}

export function wholeReference(tree: Tree): Reference | undefined {
  const whole = wholePlaceholder(tree);
  return isReference(whole) ? whole : undefined;
}
