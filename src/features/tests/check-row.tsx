import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { cellOf } from '../../runtime/evaluation/format.ts';
import { CodeEditor } from '../../ui/code-editor.tsx';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { Checkbox } from '../../ui/controls/checkbox.tsx';
import { FormRow } from '../../ui/controls/form-row.tsx';
import { Select } from '../../ui/controls/select.tsx';
import { TextArea } from '../../ui/controls/text-area.tsx';
import { SuggestInput, TextInput } from '../../ui/controls/text-input.tsx';
import { currentProgram } from '../../workspace/analysis.ts';
import { blankDraft, checkTypes, fromDraft, rowCheckTypes, type CheckDraft } from './check-draft.ts';
import { t } from './messages.ts';
import { ModelChoice } from './model-choice.tsx';

interface CheckRowProps {
  draft: CheckDraft;
  showFault?: boolean;
  /** For an evaluation's check: the columns that it may read, and what is wrong with it. */
  cases?: { columns: string[]; fault?: string };
  /** Undefined removes it. */
  onChange: (draft: CheckDraft | undefined) => void;
}

const onText = ['equals', 'contains', 'pattern'];

const readsCell = (text: string): boolean => /^\{\{row[.[].*\}\}$/.test(text);

export function CheckRow({ draft, showFault, cases, onChange }: CheckRowProps): ReactNode {
  const { type, field, tool, text } = draft;
  const set = (part: Partial<CheckDraft>): void => onChange({ ...draft, ...part });
  const check = showFault && fromDraft(draft);
  const fault = typeof check === 'string' ? t(check) : cases?.fault;
  const offersColumns = type === 'judge' || ([...onText, 'number'].includes(type) && !readsCell(text));
  const { main, file } = currentProgram();
  const tools = file.flows.flatMap(({ nodes }) => nodes.flatMap((node) => node.tool?.name ?? []));
  const outputs = main.endingNodes.flatMap(({ inputs }) => inputs.map(([name]) => name));
  const retype = (next: CheckDraft['type']): void =>
    set({ type: next, text: onText.includes(type) && onText.includes(next) ? text : blankDraft(next).text });

  return (
    <li aria-label={t(type)} className="flex flex-col gap-2 rounded-lg border p-2">
      <div className="grid grid-cols-[1fr_1fr_auto] items-center gap-2 *:min-w-0 sm:grid-cols-[13rem_1fr_auto]">
        <Select
          aria-label={t('checkType')}
          value={type}
          onChange={retype}
          options={(cases ? rowCheckTypes : checkTypes).map((value) => ({ value, label: t(value) }))}
        />
        <div>
          {[...onText, 'schema', 'number', 'judge'].includes(type) && (
            <SuggestInput
              aria-label={t('field')}
              placeholder={t('wholeOutput')}
              value={field}
              suggestions={[...new Set(outputs)]}
              onChange={(value) => set({ field: value })}
            />
          )}
          {(type === 'called' || type === 'notCalled') && (
            <SuggestInput
              aria-label={t('tool')}
              placeholder={t('tool')}
              value={tool}
              suggestions={[...new Set(tools)]}
              onChange={(value) => set({ tool: value })}
            />
          )}
          {(type === 'order' || type === 'maxIterations') && (
            <TextInput
              aria-label={t('expected')}
              placeholder={type === 'order' ? t('orderHint') : undefined}
              value={text}
              onChange={(value) => set({ text: value })}
            />
          )}
        </div>
        <IconButton icon={X} label={t('removeCheck')} onClick={() => onChange(undefined)} />
      </div>
      <Expectation draft={draft} set={set} />
      {cases?.columns[0] !== undefined && offersColumns && (
        <div className="flex flex-wrap items-center gap-1 text-sm text-faint">
          {t('useColumn')}
          {cases.columns.slice(0, 12).map((column) => (
            <Button
              key={column}
              size="sm"
              variant="ghost"
              onClick={() => set({ isJson: false, text: (type === 'judge' ? text : '') + cellOf(column) })}
            >
              {column}
            </Button>
          ))}
        </div>
      )}
      {fault && (
        <p role="alert" className="text-sm text-danger">
          {fault}
        </p>
      )}
    </li>
  );
}

function Expectation({ draft, set }: { draft: CheckDraft; set: (part: Partial<CheckDraft>) => void }): ReactNode {
  const { type, text, isJson, result } = draft;
  const box = { value: text, onChange: (value: string) => set({ text: value }) };
  if (type === 'code' || type === 'schema')
    return <CodeEditor {...box} aria-label={t(type)} language={type === 'code' ? 'javascript' : 'json'} minLines={2} />;
  if (type === 'called') {
    const json = { rows: 1, maxRows: 4, placeholder: t('anything'), className: 'font-mono text-sm' };
    return (
      <div className="grid grid-cols-[2fr_1fr] gap-2">
        <FormRow label={t('arguments')}>
          <TextArea {...box} {...json} />
        </FormRow>
        <FormRow label={t('result')}>
          <TextArea value={result} onChange={(value) => set({ result: value })} {...json} />
        </FormRow>
      </div>
    );
  }
  if (type === 'number')
    return (
      <div className="grid grid-cols-[2fr_1fr] gap-2">
        <TextInput {...box} aria-label={t('expected')} placeholder={t('expected')} />
        <TextInput
          aria-label={t('tolerance')}
          placeholder={t('tolerance')}
          value={draft.tolerance}
          onChange={(tolerance) => set({ tolerance })}
        />
      </div>
    );
  if (type === 'judge')
    return (
      <>
        <TextArea {...box} aria-label={t('rubric')} placeholder={t('rubricHint')} rows={2} maxRows={8} />
        <ModelChoice connection={draft.connection} model={draft.model} onChange={set} />
      </>
    );
  if (!onText.includes(type)) return null;
  return (
    <>
      <TextArea {...box} aria-label={t('expected')} placeholder={t('expected')} rows={1} maxRows={5} />
      {type === 'equals' && (isJson || !readsCell(text)) && (
        <Checkbox label={t('asJson')} checked={isJson} onChange={(on) => set({ isJson: on })} />
      )}
    </>
  );
}
