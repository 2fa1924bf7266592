import { Gauge, Play } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { rowBinder, type Conventions } from '../../adapters/table/bind-rows.ts';
import {
  doubtsAbout,
  fieldsOf,
  suggestMapping,
  unfilledFields,
  unmappedField,
  type Mapping,
  type RowTarget,
} from '../../adapters/table/mapping.ts';
import type { Table } from '../../adapters/table/table.ts';
import type { Failure } from '../../core/failure.ts';
import { toText } from '../../core/json.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { Button } from '../../ui/controls/button.tsx';
import { FormRow } from '../../ui/controls/form-row.tsx';
import { NumberInput } from '../../ui/controls/number-input.tsx';
import { Select } from '../../ui/controls/select.tsx';
import { Notice } from '../../ui/notice.tsx';
import { analysisStore } from '../../workspace/analysis.ts';
import { startBatch } from '../../workspace/batch/run-batch.ts';
import { attempt } from '../../workspace/notices.ts';
import { ConventionRows } from './convention-rows.tsx';
import { rowCount } from './file-bar.tsx';
import { t } from './messages.ts';

const usualConcurrency = 4;
const mostConcurrency = 32;
const mostListed = 3;
const rowsPerCheck = 500;

/** Why rows cannot run, as far as they have been checked. A long table is checked in slices. */
function useBadRows(table: Table, flow: RowTarget, mapping: Mapping, conventions: Conventions): Failure[] {
  const [failures, setFailures] = useState<Failure[]>([]);
  useEffect(() => {
    const bind = rowBinder(table, flow, mapping, conventions);
    const found: Failure[] = [];
    let timer = setTimeout(check, 0, 0);
    function check(from: number): void {
      found.push(...table.rows.slice(from, from + rowsPerCheck).flatMap((row) => bind(row).error ?? []));
      const more = from + rowsPerCheck < table.rows.length;
      if (more) timer = setTimeout(check, 0, from + rowsPerCheck);
      if (!more || from === 0) setFailures([...found]);
    }
    return () => clearTimeout(timer);
  }, [table, flow, mapping, conventions]);
  return failures;
}

interface MappingFormProps {
  table: Table;
  onStored?: (batchId: string) => void;
  onCases: () => void;
}

export function MappingForm({ table, onStored, onCases }: MappingFormProps): ReactNode {
  const plan = useStore(analysisStore, ({ program }) => program.main);
  const fields = fieldsOf(plan);
  const [chosen, setChosen] = useState<ReadonlyMap<string, number | undefined>>(new Map());
  const [conventions, setConventions] = useState<Conventions>({});
  const [concurrency, setConcurrency] = useState<number | undefined>(usualConcurrency);
  const [starting, setStarting] = useState(false);
  const mapping = useMemo(() => {
    const suggested = suggestMapping(table, plan);
    return fieldsOf(plan).map(({ name }, index) => (chosen.has(name) ? chosen.get(name) : suggested[index]));
  }, [table, plan, chosen]);
  const missing = unmappedField(plan, mapping);
  const failures = useBadRows(table, plan, mapping, conventions);
  const doubts = useMemo(() => doubtsAbout(table, plan, mapping), [table, plan, mapping]);
  const columns = table.columns.map((name, index) => ({
    value: String(index),
    label: name || t('unnamedColumn', { number: index + 1 }),
  }));

  async function addCases(): Promise<void> {
    (await import('../../workspace/evaluation/cases.ts')).addTable(table, mapping, conventions);
    onCases();
  }

  function start(): void {
    if (!onStored) return;
    const mapped = fields.flatMap(({ name }, index): [string, number][] =>
      mapping[index] === undefined ? [] : [[name, mapping[index]]],
    );
    const settings = { columns: mapped, conventions, concurrency: concurrency ?? usualConcurrency };
    setStarting(true);
    attempt(() => startBatch(table, settings, onStored).finally(() => setStarting(false)));
  }

  return (
    <>
      {fields.map((field, index) => {
        const column = mapping[index];
        const sample = column === undefined ? '' : toText(table.rows[0]!.cells[column]).slice(0, 80);
        const fallback = toText(field.default).slice(0, 30);
        return (
          <FormRow
            key={field.name}
            label={plan.startedBy === 'chat' && index === 0 ? t('chatMessage') : field.name}
            hint={sample && t('example', { value: sample })}
            error={field === missing ? t('chooseColumn') : undefined}
          >
            <Select
              value={String(column ?? '')}
              options={[
                { value: '', label: fallback ? t('byDefault', { value: fallback }) : t('noColumn') },
                ...columns,
              ]}
              onChange={(value) => setChosen(new Map(chosen).set(field.name, value ? Number(value) : undefined))}
            />
          </FormRow>
        );
      })}
      {[...(missing ? [] : unfilledFields(table, plan, mapping)), ...doubts.slice(0, mostListed)].map(
        (doubt, index) => (
          <Notice key={index} tone="warning">
            {describeFailure(doubt)}
          </Notice>
        ),
      )}
      {!missing && failures.length > 0 && (
        <Notice tone="warning" title={t('badRows', rowCount(failures.length))}>
          {failures.slice(0, mostListed).map((failure) => (
            <p key={failure.message} className="mt-1 text-sm">
              {describeFailure(failure)}
            </p>
          ))}
        </Notice>
      )}
      <ConventionRows value={conventions} failures={failures} onChange={setConventions} />
      {onStored && (
        <>
          <FormRow label={t('concurrency')}>
            <NumberInput integer min={1} max={mostConcurrency} value={concurrency} onChange={setConcurrency} />
          </FormRow>
          <Button variant="primary" icon={Play} busy={starting} disabled={missing !== undefined} onClick={start}>
            {t('start', rowCount(table.rows.length))}
          </Button>
        </>
      )}
      <Button
        variant={onStored ? 'secondary' : 'primary'}
        icon={Gauge}
        disabled={missing !== undefined}
        onClick={() => attempt(addCases)}
      >
        {onStored ? t('checkAnswers') : t('addCases', rowCount(table.rows.length))}
      </Button>
    </>
  );
}
