import { useCallback, type ReactNode } from 'react';
import { toText, type Path } from '../../../core/json.ts';
import { CodeEditor } from '../../../ui/code-editor.tsx';
import type { CodeEditorProps, Tree } from '../../../ui/code-editor/props.ts';
import { useValueAt } from '../inspected.ts';
import { reportLater } from '../keystroke.ts';
import { markUnknownInputs } from './code-inputs.ts';
import { completeCode } from './complete.ts';
import { useSources } from './use-sources.ts';

/** JavaScript in which `inputs` completes. */
export function ScriptEditor({ at, ...rest }: { at: Path } & Omit<CodeEditorProps, 'value'>): ReactNode {
  const { value, type } = useValueAt(at);
  const sources = useSources(at);
  const names = JSON.stringify(
    sources.find({ root: 'inputs', byName: false, path: [] })?.slots?.map(({ name }) => name) ?? [],
  );
  const lint = useCallback(
    (code: string, tree: Tree) => markUnknownInputs(code, JSON.parse(names) as string[], tree),
    [names],
  );
  return (
    <CodeEditor
      {...rest}
      language="javascript"
      value={toText(value)}
      onChange={reportLater(type)}
      lint={lint}
      complete={(before) => completeCode(before, sources)}
    />
  );
}
