import type { Json, Path } from '../../../core/json.ts';
import { writeReference } from '../../api-import/literal.ts';
import { unresolved } from '../conversion.ts';
import { codeNode, type Place } from '../draft.ts';
import { errors } from '../errors.ts';
import type { SourceNode } from '../source.ts';
import { Step, type Converted, type Scope } from '../step.ts';
import { at } from '../view.ts';

const deepest = 5;

/** Where each run input of a called node is read from: a reference's root and path. */
export type RunInputs = Map<string, [root: string, ...path: Path]>;

/**
 * Converts a copy of `target` that sees nothing but its run inputs, as a node does that PatchCat calls.
 * With `inline`, the copy takes the caller's place in the flow.
 */
export function convertCopy(
  caller: Step,
  target: SourceNode,
  place: Place,
  inputs: RunInputs,
  inline = false,
): Converted {
  const callers = [...caller.callers, caller.node];
  if (callers.includes(target) || callers.length > deepest) {
    const note = errors.nesting();
    caller.note(note);
    return { body: codeNode(`throw new Error(${JSON.stringify(note.message)});`), view: at() };
  }
  const scope: Scope = {
    given: [...inputs.keys()],
    offered: [],
    translate(reference) {
      const [name, ...deeper] = reference.path;
      const fallback: Json = reference.fallback === undefined ? '' : reference.fallback;
      if (reference.id !== 'global_input') return unresolved(reference);
      const [root, ...path] = inputs.get(String(name)) ?? [];
      if (root === undefined) return { value: fallback };
      return { reference: writeReference(root, [...path, ...deeper], fallback) };
    },
  };
  const step = new Step(caller.conversion, target, place, scope, inline ? caller.called : true, callers);
  const converted = caller.conversion.convert(step);
  caller.chain.push(...step.chain);
  return converted;
}

/** Takes out the inputs that only pass an argument on, which arrives by itself. Returns those an argument would replace. */
export function settleArguments({ body }: Converted, names: string[]): string[] {
  const entries = Object.entries(body.inputs ?? {});
  const passesOn = ([name, value]: [string, Json]): boolean =>
    names.includes(name) && value === writeReference('inputs', [name], '');
  body.inputs = Object.fromEntries(entries.filter((entry) => !passesOn(entry)));
  return names.filter((name) => Object.hasOwn(body.inputs ?? {}, name));
}
