import { Lightbulb, Plus, Scale } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { fieldsOf } from '../../adapters/table/mapping.ts';
import { toFailure, type Failure } from '../../core/failure.ts';
import { toText, type JsonObject } from '../../core/json.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { Cells } from '../../runtime/evaluation/cells.ts';
import { cellOf, suggestRowChecks } from '../../runtime/evaluation/format.ts';
import { Button } from '../../ui/controls/button.tsx';
import { currentProgram } from '../../workspace/analysis.ts';
import { editEvaluation } from '../../workspace/evaluation/cases.ts';
import { blankDraft, CheckRow, t as testText, toDraft, toRowCheck, type CheckDraft } from '../tests/index.ts';
import { t } from './messages.ts';
import { Step } from './step.tsx';

function faultOf(check: JsonObject | undefined, draft: CheckDraft, columns: string[]): string | undefined {
  try {
    new Cells(columns).validate([check ?? {}], []);
    return undefined;
  } catch (error) {
    if (!draft.text && draft.type !== 'called' && draft.type !== 'notCalled') return testText('incomplete');
    if (draft.isJson && draft.type === 'equals' && check?.value === undefined) return testText('notJson');
    const failure = toFailure(error);
    return describeFailure((failure.values.cause as Failure | undefined) ?? failure);
  }
}

export function ChecksStep({ checks, columns }: { checks: JsonObject[]; columns: string[] }): ReactNode {
  // The boxes keep what was typed, until the checks change in another way, such as by Undo.
  const [typed, setTyped] = useState(() => ({ checks, drafts: checks.map(toDraft) }));
  if (typed.checks !== checks) setTyped({ checks, drafts: checks.map(toDraft) });
  const { drafts } = typed;
  function put(index: number, draft: CheckDraft | undefined): void {
    const next = draft ? checks.toSpliced(index, 1, toRowCheck(draft)) : checks.toSpliced(index, 1);
    setTyped({ checks: next, drafts: draft ? drafts.toSpliced(index, 1, draft) : drafts.toSpliced(index, 1) });
    editEvaluation({ checks: next }, draft?.key);
  }
  const program = currentProgram();
  const others = columns.slice(fieldsOf(program.main).length);
  const suggestions = others
    .filter((column) => !drafts.some(({ text }) => text.includes(cellOf(column))))
    .flatMap((column) => suggestRowChecks([column], program).map((check) => ({ column, check })));
  return (
    <Step number={2} title={t('checks')} hint={t('checksHint')} count={checks.length}>
      <ul className="flex flex-col gap-2 empty:hidden">
        {drafts.map((draft, index) => (
          <CheckRow
            key={draft.key}
            draft={draft}
            cases={{ columns: others, fault: faultOf(checks[index], draft, columns) }}
            onChange={(next) => put(index, next)}
          />
        ))}
      </ul>
      {suggestions.map(({ column, check }) => (
        <button
          key={column}
          type="button"
          className="flex items-center gap-2 rounded-lg border border-dashed border-accent bg-accent-soft px-3 py-2 text-left font-medium text-accent"
          onClick={() => put(checks.length, toDraft(check))}
        >
          <Lightbulb />
          <span className="flex-1">{t('suggestion', { field: toText(check.field), column })}</span>
          <Plus />
        </button>
      ))}
      <div className="flex flex-wrap gap-1.5">
        <Button icon={Plus} onClick={() => put(checks.length, blankDraft('contains'))}>
          {t('addCheck')}
        </Button>
        <Button icon={Scale} onClick={() => put(checks.length, blankDraft('judge'))}>
          {t('addJudge')}
        </Button>
      </div>
    </Step>
  );
}
