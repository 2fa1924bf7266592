import * as z from 'zod/mini';
import type { Finding, Kinds, NodeKind } from '../engine/kind.ts';
import { startsWith } from '../json-path.ts';
import type { Path } from '../json.ts';
import { errors as referenceErrors } from '../references/errors.ts';
import type { Expression } from '../references/expression.ts';
import { formatTarget, type Reference, describeMalformed } from '../references/parse.ts';
import { describePlace } from '../references/target.ts';
import { Template } from '../references/template.ts';
import { problemTexts } from './errors.ts';
import { requestPartAt } from './resources.ts';
import { describeIssue } from './shape.ts';
import type { FlowNode } from './types.ts';
import { unknownKeyFindings } from './unknown-keys.ts';

/** A reference, and the path from the node to the string that holds it, such as `['inputs', 'prompt']`. */
export interface PlacedReference {
  reference: Reference;
  at: Path;
}

export interface PlacedExpression {
  expression: Expression;
  at: Path;
}

/** All that can be worked out from one node alone. */
export interface Prepared {
  /** Undefined for a kind that this release does not know. */
  kind: NodeKind | undefined;
  /** Parsed, with defaults standing in for unset and invalid settings. */
  config: unknown;
  inputs: [name: string, value: Template][];
  toolDescription: Template | undefined;
  references: PlacedReference[];
  expressions: PlacedExpression[];
  /** Those in settings that the node does not use as it stands. They only follow renames. */
  unused: PlacedReference[];
  /** What reads like a reference in an object's key. */
  inKeys: PlacedReference[];
  findings: Finding[];
}

// Only the editor's nodes are frozen. They outlive many plans, as an edit replaces just the nodes it touches.
const cache = new WeakMap<FlowNode, Prepared>();

export function prepareNode(node: FlowNode, kinds: Kinds): Prepared {
  const cached = cache.get(node);
  if (cached) return cached;
  const kind = kinds.get(node.kind);
  const findings: Finding[] = [];
  if (!kind) findings.push({ at: ['kind'], failure: problemTexts.unknownKind({ kind: node.kind }) });
  const prepared: Prepared = {
    kind,
    config: kind && parseConfig(node, kind, findings),
    inputs: Object.entries(node.inputs).map(([name, value]) => [name, new Template(value)]),
    toolDescription: node.tool && new Template(node.tool.description),
    references: [],
    expressions: [],
    unused: [],
    inKeys: [],
    findings,
  };
  if (kind) findings.push(...unknownKeyFindings(node, kind));
  for (const [name, template] of prepared.inputs) collect(template, ['inputs', name], prepared);
  collect(prepared.config, ['config'], prepared);
  if (node.tool) collect(prepared.toolDescription, ['tool', 'description'], prepared);
  const places = kind?.unused?.(prepared.config) ?? [];
  const isUnused = ({ at }: { at: Path }): boolean => places.some((place) => startsWith(at, place));
  if (places.length > 0) {
    prepared.unused = prepared.references.filter(isUnused);
    prepared.references = prepared.references.filter((placed) => !isUnused(placed));
    prepared.expressions = prepared.expressions.filter((placed) => !isUnused(placed));
  }
  if (Object.isFrozen(node)) cache.set(node, prepared);
  return prepared;
}

function parseConfig({ config }: FlowNode, kind: NodeKind, findings: Finding[]): unknown {
  const parsed = z.safeParse(kind.config, config);
  if (parsed.success) return parsed.data;
  // With zod's own wording blanked, a message is one that the kind's author wrote.
  const issues = z.safeParse(kind.config, config, { error: () => '' }).error?.issues ?? [];
  for (const issue of issues) {
    const at = ['config', ...(issue.path as Path)];
    const failure = issue.message
      ? problemTexts.at({ place: describePlace(at), problem: issue.message })
      : describeIssue(issue, config);
    findings.push({ at, failure });
  }
  const invalid = new Set(issues.map(({ path }) => path[0]));
  const rest = z.safeParse(
    kind.config,
    Object.fromEntries(Object.entries(config).filter(([key]) => !invalid.has(key))),
  );
  // A check across several settings can refuse the rest too.
  return rest.success ? rest.data : z.parse(kind.config, {});
}

function collect(value: unknown, place: Path, prepared: Prepared): void {
  if (value instanceof Template) {
    for (const { reference, at } of value.references) {
      prepared.references.push({ reference, at: at.length > 0 ? [...place, ...at] : place });
    }
    for (const { expression, at } of value.expressions)
      prepared.expressions.push({ expression, at: [...place, ...at] });
    for (const { reference, at } of requestPartAt(prepared.kind, place) ? [] : value.credentials) {
      const failure = referenceErrors.credentialPlace({ reference: `{{${formatTarget(reference)}}}` });
      prepared.findings.push({ at: [...place, ...at], failure });
    }
    for (const { text, at } of value.statements) {
      const failure = referenceErrors.statement({ text, choice: '{{a ? b : c}}', list: '{{list.map(…).join("\\n")}}' });
      prepared.findings.push({ at: [...place, ...at], failure, warning: true });
    }
    for (const reference of value.inKeys) prepared.inKeys.push({ reference, at: place });
    for (const { text, fault, at } of value.malformed)
      prepared.findings.push({ at: [...place, ...at], failure: describeMalformed(text, fault) });
  } else if (typeof value === 'object' && value !== null) {
    for (const [key, part] of Object.entries(value)) {
      if (typeof part === 'object') collect(part, [...place, Array.isArray(value) ? Number(key) : key], prepared);
    }
  }
}
