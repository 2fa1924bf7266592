import { Compartment, EditorState, Transaction, type ChangeSpec } from '@codemirror/state';
import { EditorView, placeholder as showPlaceholder } from '@codemirror/view';
import { useEffect, useLayoutEffect, useRef, type ReactNode } from 'react';
import { useRowAria } from '../controls/form-row.tsx';
import { editing, marking, relinting } from './extensions.ts';
import type { EditorProps } from './props.ts';

const settings = new Compartment();

/** Replaces only the part that differs, so that the cursor keeps its place. */
function smallestChange(before: string, after: string): ChangeSpec {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}

export function Editor({ movedTo, ...props }: EditorProps): ReactNode {
  const {
    value,
    language = 'text',
    singleLine = false,
    placeholder,
    readOnly = false,
    marks,
    lint,
    'aria-label': label,
  } = props;
  const {
    'aria-labelledby': labelledBy,
    'aria-describedby': describedBy,
    'aria-invalid': invalid,
  } = useRowAria(label, props.invalid);
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const latest = useRef(props);
  // Texts reported but not yet seen in `value`. One that comes back late must not undo what was typed since.
  const reported = useRef<string[]>([]);

  useLayoutEffect(() => {
    latest.current = props;
  });

  useLayoutEffect(() => {
    const report = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (!docChanged || transactions.every((change) => change.annotation(Transaction.remote))) return;
      const text = state.doc.toString();
      reported.current = [...reported.current.slice(-50), text];
      latest.current.onChange?.(text);
    });
    const editor = new EditorView({
      parent: host.current!,
      doc: latest.current.value,
      extensions: [editing(language, singleLine, () => latest.current), settings.of([]), report],
    });
    view.current = editor;
    if (latest.current.autoFocus) editor.focus();
    return () => editor.destroy();
  }, [language, singleLine]);

  useLayoutEffect(() => {
    const attributes = Object.entries({
      'aria-label': label,
      'aria-labelledby': labelledBy,
      'aria-describedby': describedBy,
      'aria-invalid': invalid,
      'aria-multiline': !singleLine,
      tabindex: 0,
    })
      .filter(([, given]) => given !== undefined)
      .map(([name, given]) => [name, String(given)] as const);
    view.current?.dispatch({
      effects: settings.reconfigure([
        EditorView.contentAttributes.of(Object.fromEntries(attributes)),
        EditorState.readOnly.of(readOnly),
        placeholder ? showPlaceholder(placeholder) : [],
        marking(marks),
        relinting(lint),
      ]),
    });
  }, [language, singleLine, label, labelledBy, describedBy, invalid, readOnly, placeholder, marks, lint]);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor) return;
    const echo = reported.current.lastIndexOf(value);
    reported.current = echo < 0 ? [] : reported.current.slice(echo + 1);
    if (echo >= 0) return;
    editor.dispatch({
      changes: smallestChange(editor.state.doc.toString(), value.replace(/\r\n?/g, '\n')),
      annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
    });
  }, [value]);

  useEffect(() => {
    const [editor, home] = [view.current, host.current];
    if (!movedTo || !editor || !home) return;
    const moveInto = (parent: HTMLElement): void => {
      parent.append(editor.dom);
      editor.focus();
      editor.dispatch({ scrollIntoView: true });
    };
    moveInto(movedTo);
    return () => moveInto(home);
  }, [movedTo]);

  return <div ref={host} className="flex max-h-[inherit] min-h-[inherit] min-w-0 flex-1" onBlur={props.onBlur} />;
}
