import { parser } from '@lezer/javascript';
import type { Mark } from '../../../ui/code-editor/props.ts';
import { t } from '../messages.ts';

/** Marks each `inputs.name` that is not among `names`. A rename leaves code alone, so this shows what it missed. */
export function markUnknownInputs(code: string, names: readonly string[]): Mark[] {
  const unknown = [...code.matchAll(/\binputs\.([\p{L}\p{N}_$]+)/gu)].filter(
    ([, name]) => !names.includes(name!) && !(name! in Object.prototype),
  );
  if (unknown.length === 0) return [];
  const tree = parser.parse(code);
  return unknown
    .filter(({ index }) => tree.resolveInner(index, 1).name === 'VariableName')
    .map(({ index, 0: text, 1: name }) => ({
      from: index,
      to: index + text.length,
      tone: 'error',
      title: t('noSuchInput', { name: name! }),
    }));
}
