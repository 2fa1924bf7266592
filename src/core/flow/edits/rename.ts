import type { Kinds } from '../../engine/kind.ts';
import { valueAt, withValueAt } from '../../json-path.ts';
import type { Path } from '../../json.ts';
import { formatTarget, type Reference, type Target } from '../../references/parse.ts';
import { prepareNode } from '../prepare.ts';
import type { FlowNode } from '../types.ts';

/**
 * The node with each reference pointed where `change` says; undefined leaves one as it is. Fallbacks stay, and so does
 * text that merely looks like a reference, such as code. A string is an expression to put in the path's place.
 * Gives the same node back when nothing changes.
 */
export function rewriteReferences(
  node: FlowNode,
  kinds: Kinds,
  change: (reference: Reference, at: Path) => Target | string | undefined,
): FlowNode {
  const { references, unused } = prepareNode(node, kinds);
  const changes = [...references, ...unused].flatMap(({ reference, at }) => {
    const target = change(reference, at);
    const source = typeof target === 'object' ? formatTarget(target) : target;
    const mayBeBare = typeof target === 'object' && target.byName;
    return source && source !== formatTarget(reference) ? [{ reference, at, source, mayBeBare }] : [];
  });
  // Last first, so that the offsets of the earlier ones in a text still hold.
  return changes.reduceRight((result, { reference, at, source, mayBeBare }) => {
    const text = valueAt(result, at) as string;
    const needsBraces = !reference.inner && reference.start === reference.targetStart && !mayBeBare;
    const key = reference.inner?.shorthand ? `${reference.root}: ` : '';
    const written = needsBraces ? `{{${source}}}` : key + source;
    return withValueAt(result, at, text.slice(0, reference.targetStart) + written + text.slice(reference.targetEnd));
  }, node);
}

/** For copies: `ids` and `names` lead from the originals' to the copies'. Other references stay. */
export function repointReferences(
  node: FlowNode,
  kinds: Kinds,
  ids: ReadonlyMap<string, string>,
  names: ReadonlyMap<string, string>,
): FlowNode {
  return rewriteReferences(node, kinds, (reference) => {
    const root = (reference.byName ? names : ids).get(reference.root);
    return root === undefined ? undefined : { ...reference, root };
  });
}
