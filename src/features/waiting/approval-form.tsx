import { Check } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import type { ApprovalEffect } from '../../core/engine/host.ts';
import type { Waiting } from '../../core/engine/waiting.ts';
import { toFailure, type Failure } from '../../core/failure.ts';
import { sameJson, type JsonObject } from '../../core/json.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { Button } from '../../ui/controls/button.tsx';
import { FormRow } from '../../ui/controls/form-row.tsx';
import { TextInput } from '../../ui/controls/text-input.tsx';
import { Notice } from '../../ui/notice.tsx';
import { FieldsForm, fieldsOf, isFilledIn, visibleText } from '../forms/index.ts';
import { EffectSummary, EffectView } from './effect-view.tsx';
import { t } from './messages.ts';
import type { WaitingFormProps } from './waiting-form.tsx';

type Call = Extract<Waiting, { type: 'approval' }>;

export function ApprovalForm({
  waiting: request,
  draft,
  onDraft,
  onAnswer,
  preview,
  children,
}: WaitingFormProps<Call>): ReactNode {
  const { parameters, problem } = request;
  const { values, reason } = draft ?? { values: request.arguments, reason: '' };
  const fields = useMemo(() => fieldsOf(parameters ?? {}, request.arguments), [parameters, request]);
  const edited = sameJson(values, request.arguments) ? undefined : values;
  const { effect, refusal, isCurrent } = usePreview(request, preview, edited);
  const canApprove = !edited || (isCurrent && !refusal && isFilledIn(fields, edited));
  const fixed = Object.entries(request.inputs).filter(([name]) => !Object.hasOwn(request.arguments, name));

  const form = (
    <>
      {problem && !refusal && <Notice tone="danger">{describeFailure(problem)}</Notice>}
      {fields.length > 0 && (
        <FieldsForm
          fields={fields}
          values={values}
          refusal={refusal}
          showMissing={edited !== undefined}
          onChange={(next) => onDraft({ values: next, reason })}
        />
      )}
      {fixed.length > 0 && (
        <FormRow label={t('fixed')} role="group" aria-label={t('fixed')}>
          <dl className="flex flex-col gap-0.5 rounded-lg bg-subtle px-2.5 py-1.5 font-mono text-sm">
            {fixed.map(([name, value]) => (
              <div key={name} className="flex gap-2 wrap-anywhere">
                <dt className="max-w-1/2 shrink-0 text-muted">{visibleText(name)}</dt>
                <dd>{visibleText(typeof value === 'string' && value ? value : JSON.stringify(value))}</dd>
              </div>
            ))}
          </dl>
        </FormRow>
      )}
      {effect && <EffectView effect={effect} isStale={!canApprove} />}
      <FormRow label={t('reason')}>
        <TextInput
          value={reason}
          placeholder={t('reasonHint')}
          onChange={(text) => onDraft({ values, reason: text })}
        />
      </FormRow>
    </>
  );
  const buttons = (
    <>
      <Button onClick={() => onAnswer({ approved: false, ...(reason.trim() && { reason: reason.trim() }) })}>
        {t('decline')}
      </Button>
      <Button
        variant="primary"
        icon={Check}
        disabled={!canApprove}
        onClick={() => onAnswer({ approved: true, ...(edited && { arguments: edited }) })}
      >
        {t(edited ? 'approveEdited' : 'approve')}
      </Button>
    </>
  );
  const summary = effect && <EffectSummary effect={effect} />;
  return children({ title: t('approveTitle', { tool: request.tool }), summary, form, buttons });
}

interface Preview {
  effect: ApprovalEffect | undefined;
  refusal?: Failure;
  /** The edit that `effect` or `refusal` belongs to. */
  of?: JsonObject;
}

/** The effect of the edited arguments. Until it is known, or if they are refused, the last one stays on show. */
function usePreview(
  request: Call,
  preview: WaitingFormProps['preview'],
  edited: JsonObject | undefined,
): Preview & { isCurrent: boolean } {
  const [last, setLast] = useState<Preview>({ effect: request.effect });
  useEffect(() => {
    if (!edited) return;
    let isLatest = true;
    Promise.resolve(preview?.(edited)).then(
      (effect) => isLatest && setLast({ effect, of: edited }),
      (error: unknown) => isLatest && setLast(({ effect }) => ({ effect, of: edited, refusal: toFailure(error) })),
    );
    return () => void (isLatest = false);
  }, [preview, edited]);
  return edited ? { ...last, isCurrent: last.of === edited } : { effect: request.effect, isCurrent: true };
}
