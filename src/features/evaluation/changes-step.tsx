import { useState, type ReactNode } from 'react';
import { setupOf } from '../../core/flow/plan.ts';
import type { FieldType } from '../../core/flow/types.ts';
import { sameJson, toText, tryParseJson, type Json } from '../../core/json.ts';
import type { Stub } from '../../runtime/evaluation/format.ts';
import { flows } from '../../storage/flows.ts';
import { FormRow, Hint } from '../../ui/controls/form-row.tsx';
import { NumberInput } from '../../ui/controls/number-input.tsx';
import { Segmented } from '../../ui/controls/segmented.tsx';
import { TextArea } from '../../ui/controls/text-area.tsx';
import { formatCount } from '../../ui/format.ts';
import { Notice } from '../../ui/notice.tsx';
import { confirm } from '../../ui/overlays/prompts.tsx';
import { currentProgram } from '../../workspace/analysis.ts';
import { editEvaluation } from '../../workspace/evaluation/cases.ts';
import { compile } from '../../workspace/runs/execute.ts';
import { useQuery } from '../editor/index.ts';
import { heldCalls } from './held-calls.ts';
import { t } from './messages.ts';
import { Step } from './step.tsx';

interface ChangesStepProps {
  stubs: Stub[];
  send: string[];
  onSend: (send: string[]) => void;
}

const sampleAnswers: Partial<Record<FieldType, Json>> = { number: 1, boolean: true, array: [], object: {} };

/** A question's stub begins with its fields, to show the form that an answer has. */
export function newStub(name: string): Stub {
  const { main, findPlan } = currentProgram();
  const asker = main.nodes.find(({ kind, node }) => kind?.asks && [node.id, node.tool?.name].includes(name));
  const fields = asker?.kind?.outputs?.(setupOf(asker, findPlan));
  const answers = fields?.map((field): [string, Json] => [field.name, sampleAnswers[field.type ?? 'text'] ?? 'Yes']);
  return { name, result: answers ? Object.fromEntries(answers) : { ok: true } };
}

export async function confirmSending(send: string[] | undefined, runs: number): Promise<boolean> {
  if (!send?.length) return true;
  const message = t('sendWarning', { names: send.join(', '), runs: formatCount(runs) });
  return confirm({ title: t('sendTitle'), message, confirmLabel: t('send'), danger: true });
}

export function ChangesStep({ stubs, send, onSend }: ChangesStepProps): ReactNode {
  // With its subflows, whose calls are held back too.
  const program = useQuery(flows, () => compile());
  const found = program ? heldCalls(program) : [];
  // The tools of an MCP server are not known until one is called, and then a cell offers a stub for it.
  const names = [...new Set([...found.map(({ name }) => name), ...stubs.map(({ name }) => name), ...send])];
  if (names.length === 0) return null;
  function put(name: string, stub: Stub | undefined): void {
    const at = stubs.findIndex((each) => each.name === name);
    if (stub) editEvaluation({ stubs: at < 0 ? [...stubs, stub] : stubs.with(at, stub) }, `stub ${name}`);
    else if (at >= 0) editEvaluation({ stubs: stubs.toSpliced(at, 1) });
  }
  return (
    <Step number={4} title={t('changes')} hint={t('changesHint')}>
      <ul className="flex flex-col gap-2">
        {names.map((name) => {
          const { label = name, asks, hasStatus = true } = found.find((each) => each.name === name) ?? {};
          const stub = stubs.find((each) => each.name === name);
          const way = send.includes(name) ? 'send' : stub ? 'stub' : 'hold';
          const ways = asks ? (['hold', 'stub'] as const) : (['hold', 'stub', 'send'] as const);
          function choose(next: typeof way): void {
            onSend([...send.filter((each) => each !== name), ...(next === 'send' ? [name] : [])]);
            if (next !== 'send') put(name, next === 'stub' ? (stub ?? newStub(name)) : undefined);
          }
          return (
            <li key={name} className="flex flex-col gap-2 rounded-lg border p-2">
              <div className="flex flex-wrap items-center gap-2">
                <span className="font-medium">{label}</span>
                <span className="flex-1 font-mono text-sm text-faint">{label !== name && name}</span>
                <Segmented
                  aria-label={label}
                  value={way}
                  onChange={choose}
                  options={ways.map((value) => ({ value, label: t(asks && value === 'hold' ? 'unanswered' : value) }))}
                />
              </div>
              {way === 'hold' && <Hint>{t(asks ? 'unansweredHint' : 'holdHint')}</Hint>}
              {way === 'send' && <Notice tone="warning">{t('sendHint')}</Notice>}
              {way === 'stub' && stub && (
                <StubForm stub={stub} hasStatus={hasStatus} onChange={(next) => put(name, next)} />
              )}
            </li>
          );
        })}
      </ul>
    </Step>
  );
}

const resultOf = (text: string): Json => tryParseJson(text) ?? text;

interface StubFormProps {
  stub: Stub;
  hasStatus: boolean;
  onChange: (stub: Stub) => void;
}

function StubForm({ stub, hasStatus, onChange }: StubFormProps): ReactNode {
  const { name, result, status } = stub;
  const [typed, setTyped] = useState('');
  const text = sameJson(resultOf(typed), result) ? typed : toText(result);
  const isBroken = typeof result === 'string' && /^\s*(?:\[|\{(?!\{))/.test(result);
  return (
    <div className={`grid items-start gap-2 ${hasStatus ? 'grid-cols-[1fr_7rem]' : ''}`}>
      <FormRow
        label={t('stubFor', { name })}
        hint={t('stubHint', { example: '"{{row.NAME}}"' })}
        error={isBroken ? t('stubIsText') : undefined}
      >
        <TextArea
          rows={1}
          maxRows={8}
          className="font-mono text-sm"
          value={text}
          onChange={(next) => {
            setTyped(next);
            onChange({ ...stub, result: resultOf(next) });
          }}
        />
      </FormRow>
      {hasStatus && (
        <FormRow label={t('status')}>
          <NumberInput
            integer
            min={200}
            max={599}
            placeholder="200"
            value={status}
            onChange={(next) => onChange({ name, result, ...(next && { status: next }) })}
          />
        </FormRow>
      )}
    </div>
  );
}
