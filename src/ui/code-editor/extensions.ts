import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  insertCompletionText,
  pickedCompletion,
  type Completion,
  type CompletionSource,
} from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { javascript } from '@codemirror/lang-javascript';
import { json } from '@codemirror/lang-json';
import { bracketMatching, indentOnInput } from '@codemirror/language';
import { linter, type Diagnostic } from '@codemirror/lint';
import { EditorState, Facet, Prec, type Extension } from '@codemirror/state';
import { Decoration, EditorView, keymap, lineNumbers } from '@codemirror/view';
import { t } from '../messages.ts';
import { appearance } from './appearance.ts';
import type { CodeEditorProps, Language } from './props.ts';
import { finishedTree, jsonErrors, syntaxErrors } from './syntax-errors.ts';

type LatestProps = () => CodeEditorProps;

/** How much text on each side of the cursor a completion sees. */
const nearby = 2000;

function completion(latest: LatestProps): Extension {
  const reopening = new WeakSet<Completion>();
  const source: CompletionSource = ({ state, pos }) => {
    const start = Math.max(0, pos - nearby);
    const found = latest().complete?.(state.sliceDoc(start, pos), state.sliceDoc(pos, pos + nearby));
    if (!found) return null;
    // CodeMirror would match labels against the text up to `to`, so what follows the cursor is replaced only on applying.
    const beyond = found.to === undefined ? 0 : start + found.to - pos;
    const options = found.options.map(({ apply, ...shown }, index): Completion => {
      const text = apply ?? shown.label;
      const option: Completion = {
        ...shown,
        sortText: String(index).padStart(6, '0'),
        apply: (view, picked, from, to) =>
          view.dispatch({
            ...insertCompletionText(view.state, text, from, to + beyond),
            annotations: pickedCompletion.of(picked),
          }),
      };
      if (text.endsWith('.')) reopening.add(option);
      return option;
    });
    return { from: start + found.from, options, filter: found.filter };
  };
  const data = [{ autocomplete: source }];
  return [
    autocompletion({
      icons: false,
      activateOnTypingDelay: 30,
      activateOnCompletion: (option) => reopening.has(option),
    }),
    EditorState.languageData.of(() => data),
    // The list scrolls, so assistive technology expects that the keyboard can reach it.
    EditorView.updateListener.of(({ view }) => view.dom.querySelector('[role=listbox]')?.setAttribute('tabindex', '0')),
  ];
}

const lintFacet = Facet.define<CodeEditorProps['lint']>();

/** Checks the text again whenever the `lint` function changes. */
export function relinting(lint: CodeEditorProps['lint']): Extension {
  return lintFacet.of(lint);
}

async function mistakes(view: EditorView, language: Language, { marks, lint }: CodeEditorProps): Promise<Diagnostic[]> {
  const text = view.state.doc.toString();
  if (language === 'json') return jsonErrors(text, marks?.(text));
  const tree = await finishedTree(view);
  if (!tree) return [];
  const found = (lint?.(text, tree) ?? []).map(({ from, to, title = '' }): Diagnostic => ({
    from,
    to,
    message: title,
    severity: 'error',
    markClass: 'cm-mark-error',
  }));
  return [...syntaxErrors(text, tree), ...found];
}

function code(language: Exclude<Language, 'text'>, latest: LatestProps): Extension {
  return [
    language === 'json' ? json() : javascript(),
    bracketMatching(),
    closeBrackets(),
    indentOnInput(),
    keymap.of(closeBracketsKeymap),
    linter((view) => mistakes(view, language, latest()), {
      delay: 400,
      needsRefresh: ({ startState, state }) => startState.facet(lintFacet)[0] !== state.facet(lintFacet)[0],
    }),
  ];
}

const oneLine = [
  Prec.high(keymap.of([{ key: 'Enter', run: () => true, shift: () => true }])),
  EditorView.clipboardInputFilter.of((text) => text.replace(/^[\r\n]+|[\r\n]+$/g, '').replace(/[\r\n]+/g, ' ')),
];

export function marking(marks: CodeEditorProps['marks']): Extension {
  if (!marks) return [];
  // An outer decoration stays one element however the syntax inside it is coloured.
  return EditorView.outerDecorations.compute(['doc'], ({ doc }) => {
    const ranges = marks(doc.toString())
      .filter(({ from, to }) => from < to && to <= doc.length)
      .map(({ from, to, tone, title }) =>
        Decoration.mark({ class: `cm-mark-${tone}`, attributes: title ? { title } : undefined }).range(from, to),
      );
    return Decoration.set(ranges, true);
  });
}

/** Tab only accepts a completion and otherwise leaves the editor. Mod+Enter is left to the page. */
export function editing(language: Language, singleLine: boolean, latest: LatestProps): Extension {
  return [
    appearance,
    history(),
    completion(latest),
    language === 'text' ? [] : code(language, latest),
    singleLine ? oneLine : [],
    language === 'javascript' && !singleLine ? lineNumbers() : [],
    EditorView.lineWrapping,
    EditorState.phrases.of({ Completions: t('completions') }),
    keymap.of([
      { key: 'Tab', run: acceptCompletion },
      ...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter' && key !== 'Escape'),
      ...historyKeymap,
    ]),
  ];
}
