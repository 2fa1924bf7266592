import { useState, type ReactNode } from 'react';
import { findCause } from '../../core/failure.ts';
import { toText, type JsonObject } from '../../core/json.ts';
import { Cells } from '../../runtime/evaluation/cells.ts';
import type { RowCheck } from '../../runtime/evaluation/format.ts';
import { tableOf } from '../../runtime/evaluation/format.ts';
import type { Cell, Grade } from '../../runtime/evaluation/results.ts';
import { answers } from '../../storage/evaluations.ts';
import { Button, LinkButton } from '../../ui/controls/button.tsx';
import { Hint } from '../../ui/controls/form-row.tsx';
import { Segmented } from '../../ui/controls/segmented.tsx';
import { formatDuration } from '../../ui/format.ts';
import { JsonView } from '../../ui/json-view.tsx';
import { currentFlow } from '../../workspace/document.ts';
import { editEvaluation, evaluationOf } from '../../workspace/evaluation/cases.ts';
import { openAnswer, type KeptEvaluation } from '../../workspace/evaluation/kept-evaluation.ts';
import { openEvaluation } from '../../workspace/evaluation/setup.ts';
import { attempt } from '../../workspace/notices.ts';
import { useQuery } from '../editor/index.ts';
import { FailureNotice } from '../runs/index.ts';
import { BreachView, t as testText } from '../tests/index.ts';
import { describeTokens, DetailsPane, FlowOutput, Fold, SpanTree } from '../trace/index.ts';
import { newStub } from './changes-step.tsx';
import { describeCost, labelOf, StatusIcon } from './figures.tsx';
import { t } from './messages.ts';
import { repeatsAt, type Place } from './result-grid.tsx';

function writeStub(name: string): void {
  const { stubs } = evaluationOf(currentFlow());
  if (!stubs.some((stub) => stub.name === name)) editEvaluation({ stubs: [...stubs, newStub(name)] });
  openEvaluation('setup');
}

/** A cell may show before its recording is stored. Other answers are written all the while, and do not concern it. */
const untilStored = (id: string): Parameters<typeof useQuery>[0] => ({
  watch: (onChange) => answers.watch(({ ids }) => ids.includes(id) && onChange()),
});

export function CellDetails({
  evaluation,
  onClose,
  ...place
}: Place & { evaluation: KeptEvaluation; onClose: () => void }): ReactNode {
  const { record, source } = evaluation;
  const { runs, telling } = repeatsAt(evaluation, place);
  const [repeat, setRepeat] = useState(telling?.repeat ?? 0);
  const cell = runs[repeat];
  const row = source.cases[place.row] ?? {};
  const [cells] = useState(() => {
    const table = tableOf(source.cases);
    return new Cells(table.columns, undefined, table);
  });
  const unanswered =
    cell?.error && (findCause(cell.error, 'evaluation.noAnswer') ?? findCause(cell.error, 'evaluation.noPerson'));
  const offer = unanswered && (
    <Button size="sm" onClick={() => writeStub(toText(unanswered.values.name as string))}>
      {t('writeStub')}
    </Button>
  );
  return (
    <DetailsPane
      title={`${t('caseNumber', { number: place.row + 1 })} · ${labelOf(record.variants[place.variant])}`}
      icon={<StatusIcon status={cell?.status} />}
      onClose={onClose}
      className="inset-y-0 right-0 z-20 w-[min(28rem,100%)] shrink-0 border-t-0 border-l bg-surface [container-type:size] @max-4xl:absolute @max-4xl:shadow-float"
    >
      {runs.length > 1 && (
        <Segmented
          aria-label={t('repeat')}
          className="flex-wrap"
          value={String(repeat)}
          onChange={(value) => setRepeat(Number(value))}
          options={runs.map((run, index) => ({
            value: String(index),
            label: `${index + 1} ${t(run?.status ?? 'notRun')}`,
          }))}
        />
      )}
      <Fold title={t('case')} defaultOpen>
        <JsonView value={row} />
      </Fold>
      {cell?.error && <FailureNotice failure={cell.error} action={offer} />}
      {cell?.output && (
        <>
          <Fold title={t('checks')} defaultOpen>
            <ul className="flex flex-col gap-1.5">
              {cell.grades.map((grade, index) => (
                <GradeRow
                  key={index}
                  check={cells.check(source.checks[index] ?? {}, row)}
                  grade={grade}
                  onOverrule={(pass) => attempt(() => evaluation.overrule(cell, index, pass))}
                />
              ))}
            </ul>
          </Fold>
          <Fold title={t('answer')} defaultOpen>
            <FlowOutput live={undefined} output={cell.output} />
            <Spent cell={cell} />
          </Fold>
        </>
      )}
      {cell?.answerId && <AnswerTrace key={cell.answerId} id={cell.answerId} />}
    </DetailsPane>
  );
}

function Spent({ cell: { durationMs = 0, usage, cost, judges, reused } }: { cell: Cell }): ReactNode {
  const figures = [
    formatDuration(durationMs),
    describeTokens(usage),
    `${t('cost')} ${describeCost(cost)}`,
    judges && t('judges', { cost: describeCost(judges.cost) }),
    reused && t('reusedUnpriced', { requests: reused.requests }),
  ];
  return <Hint>{figures.filter(Boolean).join(' · ')}</Hint>;
}

function AnswerTrace({ id }: { id: string }): ReactNode {
  const [table] = useState(() => untilStored(id));
  const run = useQuery(table, () => openAnswer(id));
  return (
    run && (
      <Fold title={t('trace')} defaultOpen>
        <Hint>{t('traceHint')}</Hint>
        <SpanTree run={run} />
      </Fold>
    )
  );
}

interface GradeRowProps {
  check: JsonObject;
  grade: Grade;
  onOverrule: (pass: boolean | undefined) => void;
}

function GradeRow({ check, grade, onOverrule }: GradeRowProps): ReactNode {
  const { failure, broken, verdict, expected, actual } = grade;
  const about = [check.field, check.rubric ?? check.tool ?? check.tools ?? check.value].map((part) =>
    toText(part ?? ''),
  );
  return (
    <li className="flex flex-col gap-1.5 rounded-lg border p-2">
      <div className="flex items-center gap-1.5">
        <StatusIcon status={broken ? 'error' : failure ? 'failed' : 'passed'} />
        <span className="shrink-0 font-medium">{testText(check.type as RowCheck['type'])}</span>
        <span className="truncate text-sm text-faint">{about.filter(Boolean).join(' · ')}</span>
      </div>
      {!verdict && failure && <BreachView failure={failure} expected={expected} actual={actual} />}
      {verdict && (
        <p className="text-sm wrap-anywhere">
          <span className="text-muted">{t(verdict.pass ? 'judgePassed' : 'judgeFailed')}</span> {verdict.reason}
        </p>
      )}
      {verdict && verdict.overruled === undefined && (
        <Button size="sm" className="self-start" onClick={() => onOverrule(!verdict.pass)}>
          {t(verdict.pass ? 'failIt' : 'passIt')}
        </Button>
      )}
      {verdict?.overruled !== undefined && (
        <p className="text-sm">
          {t('overruled')} <LinkButton onClick={() => onOverrule(undefined)}>{t('takeBack')}</LinkButton>
        </p>
      )}
    </li>
  );
}
