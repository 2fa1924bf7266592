import type { ReactNode } from 'react';
import { toText, type Path } from '../../../core/json.ts';
import { CodeEditor } from '../../../ui/code-editor.tsx';
import type { CodeEditorProps } from '../../../ui/code-editor/props.ts';
import { useValueAt } from '../inspected.ts';
import { completeCode } from './complete.ts';
import { useSources } from './use-sources.ts';

/** JavaScript in which `inputs` completes. */
export function ScriptEditor({ at, ...rest }: { at: Path } & Omit<CodeEditorProps, 'value'>): ReactNode {
  const { value, type } = useValueAt(at);
  const sources = useSources(at);
  return (
    <CodeEditor
      {...rest}
      language="javascript"
      value={toText(value)}
      onChange={type}
      complete={(before) => completeCode(before, sources)}
    />
  );
}
