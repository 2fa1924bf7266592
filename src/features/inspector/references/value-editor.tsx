import { CornerDownRight } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { withNamesResolved } from '../../../core/flow/corrections.ts';
import { startsWith } from '../../../core/json-path.ts';
import type { Json, Path } from '../../../core/json.ts';
import { describeFailure } from '../../../i18n/messages.ts';
import { CodeEditor } from '../../../ui/code-editor.tsx';
import type { Mark } from '../../../ui/code-editor/props.ts';
import { currentProgram, planNodeOf } from '../../../workspace/analysis.ts';
import { useDraft } from '../../forms/index.ts';
import { useInspected } from '../inspected.ts';
import { reportLater } from '../keystroke.ts';
import { t } from '../messages.ts';
import { Remark } from '../row.tsx';
import { completeReference } from './complete.ts';
import { markReferences } from './marks.ts';
import { Sources } from './sources.ts';
import { usePreview } from './use-preview.ts';
import { useSources } from './use-sources.ts';
import { readValue, writeValue, type ValueType } from './written-value.ts';

interface ValueEditorProps {
  at: Path;
  value: Json | undefined;
  onChange: (value: Json) => void;
  /** Text by default. A list or an object that the file holds stays one for as long as it parses. */
  type?: ValueType;
  json?: boolean;
  /** Unset for a single line. */
  lines?: number;
  placeholder?: string;
  title?: string;
  'aria-label'?: string;
}

/** A value that may hold references: they complete, show as pills, and are previewed underneath. */
export function ValueEditor({ at, value, onChange, type = 'text', json, lines, ...rest }: ValueEditorProps): ReactNode {
  const { node, problems } = useInspected();
  const sources = useSources(at);
  const structured = type === 'text' && typeof value === 'object' && value !== null;
  const [draft, setDraft] = useDraft(value, () => {
    const as = structured ? 'any' : type;
    return { text: writeValue(value, as, json ? 2 : undefined), as };
  });

  function change(text: string): void {
    const as = type === 'text' && text ? draft.as : type;
    const next = readValue(withNamesResolved(text, currentProgram().main), as);
    setDraft({ text, as }, next);
    onChange(next);
  }

  // A new function makes the editor mark its text anew, which most keystrokes elsewhere in the form should not.
  const place = JSON.stringify(at);
  const marks = useMemo(() => {
    const path = JSON.parse(place) as Path;
    const here = problems.filter((problem) => startsWith(problem.at, path));
    return (text: string): Mark[] => {
      const [program, reader] = [currentProgram(), planNodeOf(node.id)];
      return reader ? markReferences(text, program.main, new Sources(program, reader, path, undefined), here) : [];
    };
  }, [node.id, place, problems]);

  const { text: preview, failure } = usePreview(withNamesResolved(draft.text, currentProgram().main), sources);
  return (
    <div className="flex min-w-0 flex-1 flex-col gap-1">
      <CodeEditor
        {...rest}
        placeholder={rest.placeholder ?? t('insertHint', { braces: '{{' })}
        value={draft.text}
        onChange={reportLater(change)}
        language={json ? 'json' : 'text'}
        singleLine={!lines}
        minLines={lines}
        marks={marks}
        complete={(before, after) => completeReference(before, after, sources)}
      />
      {failure && !problems.some((problem) => startsWith(problem.at, at)) && (
        <div role="note" aria-label={t('preview')} className="px-1">
          <Remark warning>{describeFailure(failure)}</Remark>
        </div>
      )}
      {preview !== undefined && !failure && (
        <div role="note" aria-label={t('preview')} title={preview} className="flex gap-1 px-1 text-sm text-muted">
          <CornerDownRight className="mt-0.5 size-3 text-faint" />
          <span className="line-clamp-3 min-w-0 wrap-anywhere whitespace-pre-wrap">{preview}</span>
        </div>
      )}
    </div>
  );
}
