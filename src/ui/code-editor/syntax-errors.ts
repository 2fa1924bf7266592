import { jsonLanguage } from '@codemirror/lang-json';
import { ensureSyntaxTree } from '@codemirror/language';
import type { Diagnostic } from '@codemirror/lint';
import type { EditorView } from '@codemirror/view';
import { t } from '../messages.ts';
import type { Mark, Tree } from './props.ts';

const sliceMs = 15;

/** The editor's own tree, finished in slices so that keys get through. Undefined if the text changes meanwhile. */
export async function finishedTree(view: EditorView): Promise<Tree | undefined> {
  const { doc } = view.state;
  while (view.state.doc === doc && view.dom.isConnected) {
    const tree = ensureSyntaxTree(view.state, doc.length, sliceMs);
    if (tree) return tree;
    await new Promise((resume) => setTimeout(resume));
  }
  return undefined;
}

/** The first syntax error only: later ones mostly follow from it. */
export function syntaxErrors(text: string, tree: Tree): Diagnostic[] {
  if (text.trim() === '') return [];
  const cursor = tree.cursor();
  while (cursor.next()) {
    if (!cursor.type.isError) continue;
    const { from, to } = cursor;
    const message = to > from ? t('unexpected', { text: text.slice(from, Math.min(to, from + 30)) }) : t('incomplete');
    return [{ from, to, message, severity: 'error' }];
  }
  return [];
}

/** Each marked range counts as one value. */
export function jsonErrors(text: string, marks: readonly Mark[] = []): Diagnostic[] {
  const characters = text.split('');
  for (const { from, to } of marks) characters.fill('1', from, to);
  return syntaxErrors(text, jsonLanguage.parser.parse(characters.join('')));
}
