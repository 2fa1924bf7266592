import { Play } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { toFailure, type Failure } from '../../core/failure.ts';
import type { Evaluation } from '../../runtime/evaluation/format.ts';
import type { Setup } from '../../storage/evaluations.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Checkbox } from '../../ui/controls/checkbox.tsx';
import { FormRow } from '../../ui/controls/form-row.tsx';
import { NumberInput } from '../../ui/controls/number-input.tsx';
import { formatCount } from '../../ui/format.ts';
import { columnsOf, evaluationOf } from '../../workspace/evaluation/cases.ts';
import { planEvaluation, startEvaluation, type PlannedEvaluation } from '../../workspace/evaluation/run-evaluation.ts';
import { keepSetup, loadSetup, setupsStore } from '../../workspace/evaluation/setup.ts';
import { attempt, reportError } from '../../workspace/notices.ts';
import { settingsStore } from '../../workspace/settings/store.ts';
import { useFlow } from '../editor/index.ts';
import { FailureNotice } from '../runs/index.ts';
import { CasesStep } from './cases-step.tsx';
import { ChangesStep, confirmSending } from './changes-step.tsx';
import { ChecksStep } from './checks-step.tsx';
import { t } from './messages.ts';
import { VariantsStep } from './variants-step.tsx';

/** `busy` while an evaluation of the flow is under way. */
export function SetupView({ busy }: { busy: boolean }): ReactNode {
  const flowId = useFlow(({ id }) => id);
  const evaluation = useFlow(evaluationOf);
  const setup = useStore(setupsStore, (setups) => setups[flowId]);
  useEffect(() => attempt(() => loadSetup(flowId)), [flowId]);
  const columns = useMemo(() => columnsOf(evaluation.cases), [evaluation.cases]);
  if (!setup) return null;
  const change = (changes: Partial<Setup>): void => keepSetup(flowId, { ...setup, ...changes });
  return (
    <>
      <div className="relative min-h-40 flex-1 overflow-y-auto bg-canvas">
        <div className="mx-auto flex max-w-6xl flex-col gap-4 p-4">
          <div>
            <h2 className="text-xl font-semibold">{t('intro')}</h2>
            <p className="text-muted">{t('introHint')}</p>
          </div>
          <CasesStep evaluation={evaluation} columns={columns} />
          <div className="grid items-start gap-4 @4xl:grid-cols-2">
            <ChecksStep checks={evaluation.checks} columns={columns} />
            <VariantsStep variants={setup.variants} onChange={(variants) => change({ variants })} />
          </div>
          <ChangesStep stubs={evaluation.stubs} send={setup.send ?? []} onSend={(send) => change({ send })} />
        </div>
      </div>
      <StartBar evaluation={evaluation} setup={setup} busy={busy} onChange={change} />
    </>
  );
}

/** Counting goes through every cell, which past this many would be felt while typing. */
const mostCounted = 3000;

type Forecast = { counts?: PlannedEvaluation['counts']; failure?: Failure };

function useForecast(setup: Setup, isWanted: boolean): Forecast {
  const flow = useFlow((current) => current);
  const settings = useStore(settingsStore);
  const [forecast, setForecast] = useState<Forecast>({});
  useEffect(() => {
    if (!isWanted) return undefined;
    let isLatest = true;
    async function count(): Promise<void> {
      const next = await planEvaluation(setup).then(
        ({ counts }) => ({ counts }),
        (error: unknown) => ({ failure: toFailure(error) }),
      );
      if (isLatest) setForecast(next);
    }
    const timer = setTimeout(attempt, 250, count);
    return () => {
      isLatest = false;
      clearTimeout(timer);
    };
  }, [flow, settings, setup, isWanted]);
  return isWanted ? forecast : {};
}

async function start(setup: Setup, onPlanned: () => void): Promise<void> {
  const planned = await planEvaluation(setup).finally(onPlanned);
  if (await confirmSending(setup.send, planned.counts.runs)) await startEvaluation(planned);
}

function describeRuns(count: number): string {
  const values = { count, runs: formatCount(count) };
  return count > 0 ? t('runs', values) : t('noRuns');
}

interface StartBarProps {
  evaluation: Evaluation;
  setup: Setup;
  busy: boolean;
  onChange: (changes: Partial<Setup>) => void;
}

function StartBar({ evaluation: { cases, checks }, setup, busy, onChange }: StartBarProps): ReactNode {
  const { variants, repeats, concurrency, maxCost, fresh = false } = setup;
  const [planning, setPlanning] = useState(false);
  const total = cases.length * variants.length * repeats;
  const lack = cases.length === 0 ? t('needsCases') : checks.length === 0 ? t('needsChecks') : undefined;
  const { counts, failure } = useForecast(setup, !lack && !busy && total <= mostCounted);
  const notes = [
    t('sum', { cases: formatCount(cases.length), variants: variants.length, repeats }),
    counts?.regraded && t('regraded', { count: counts.regraded }),
    counts?.badRows && t('badRows', { count: counts.badRows }),
    checks.some(({ type }) => type === 'judge') && t('judged'),
  ];
  function begin(): void {
    setPlanning(true);
    // What the bar already shows needs no notice, which would stay after the fault is mended.
    start(setup, () => setPlanning(false)).catch((error: unknown) => {
      if (toFailure(error).message !== failure?.message) reportError(error);
    });
  }
  return (
    <div className="shrink-0 border-t">
      <div className="mx-auto flex max-w-6xl flex-wrap items-end gap-x-4 gap-y-2 px-4 py-3">
        {failure && (
          <div className="w-full">
            <FailureNotice failure={failure} />
          </div>
        )}
        <FormRow label={t('repeats')} title={t('repeatsHint')} className="w-20">
          <NumberInput
            integer
            min={1}
            max={20}
            value={repeats}
            onChange={(value = 1) => onChange({ repeats: value })}
          />
        </FormRow>
        <FormRow label={t('concurrency')} className="w-20">
          <NumberInput
            integer
            min={1}
            max={32}
            value={concurrency}
            onChange={(value = 4) => onChange({ concurrency: value })}
          />
        </FormRow>
        <FormRow label={t('cap')} className="w-32">
          <NumberInput
            min={0}
            placeholder={t('noCap')}
            value={maxCost}
            onChange={(value) => onChange({ maxCost: value })}
          />
        </FormRow>
        <Checkbox label={t('fresh')} checked={fresh} onChange={(on) => onChange({ fresh: on })} className="mb-1" />
        <div role="status" className="min-w-40 flex-1 text-right">
          <div className="font-medium tabular-nums">
            {lack ?? (counts ? describeRuns(counts.runs) : t('upTo', { runs: formatCount(total) }))}
          </div>
          {!lack && <div className="text-sm text-faint">{notes.filter(Boolean).join(' · ')}</div>}
        </div>
        <Button variant="primary" icon={Play} busy={busy || planning} disabled={lack !== undefined} onClick={begin}>
          {t('start')}
        </Button>
      </div>
    </div>
  );
}
