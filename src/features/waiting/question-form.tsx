import { Check } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { declined, type Question } from '../../core/engine/host.ts';
import { describeValue } from '../../core/files/file.ts';
import { isObject, sameJson, type Json, type JsonObject } from '../../core/json.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Hint } from '../../ui/controls/form-row.tsx';
import { useIsAdding } from '../../ui/files/use-attachments.ts';
import { isSubmitKey } from '../../ui/keyboard.ts';
import { Markdown } from '../../ui/markdown.tsx';
import { Notice } from '../../ui/notice.tsx';
import { fieldsOf, FieldsForm, isChoice, isFilledIn, OptionButtons, t as formText } from '../forms/index.ts';
import { t } from './messages.ts';
import type { WaitingFormProps } from './waiting-form.tsx';

export function QuestionForm({ waiting, draft, onDraft, onAnswer, children }: WaitingFormProps<Question>): ReactNode {
  const { question, problem, from, schema } = waiting;
  const fields = (schema ? fieldsOf(schema) : waiting.fields).map((field) => ({ ...field, asButtons: true }));
  const values = draft?.values ?? {};
  const [refused] = useState(problem && values);
  const [tries, setTries] = useState(0);
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (tries > 0) box.current?.querySelector<HTMLElement>('[aria-invalid=true], [data-invalid=true]')?.focus();
  }, [tries]);
  const isAdding = useIsAdding();
  function submit(given: JsonObject): void {
    if (!isFilledIn(fields, given)) setTries(tries + 1);
    else if (!isAdding) onAnswer(given);
  }

  // With nothing else to fill in, choosing is answering.
  const lone = fields.length === 1 ? fields.find(isChoice) : undefined;
  const form = (
    <div
      ref={box}
      className="flex flex-col gap-3"
      onKeyDown={(event) => {
        if (!isSubmitKey(event) || !(event.target as Element).matches('input, textarea')) return;
        event.preventDefault();
        submit(values);
      }}
    >
      {from ? (
        <>
          <Hint>{t('serverAsks', { from })}</Hint>
          <p className="wrap-anywhere whitespace-pre-wrap">{question}</p>
        </>
      ) : (
        <Markdown text={question} />
      )}
      {lone ? (
        <>
          <Hint>{lone.description}</Hint>
          <OptionButtons field={lone} onChange={(value) => onAnswer({ [lone.name]: value ?? null })} />
        </>
      ) : (
        fields.length > 0 && (
          <FieldsForm
            fields={fields}
            values={values}
            showMissing={tries > 0}
            onChange={(next) => onDraft({ values: next, reason: '' })}
          />
        )
      )}
      {problem && sameJson(refused, values) && <Notice tone="danger">{describeFailure(problem)}</Notice>}
    </div>
  );
  const answering = lone ? (
    isFilledIn(fields, {}) && <Button onClick={() => onAnswer({})}>{t('skip')}</Button>
  ) : (
    <Button variant="primary" icon={Check} busy={isAdding} onClick={() => submit(values)}>
      {t(fields.length > 0 ? 'submit' : 'goOn')}
    </Button>
  );
  const buttons = (
    <>
      {from && <Button onClick={() => onAnswer(declined)}>{t('decline')}</Button>}
      {answering}
    </>
  );
  return children({ title: t('question'), isQuestion: true, form, buttons });
}

/** A form's values as a message: the value of a lone field, else a line for each. */
export function describeAnswer(answer: Json): string {
  if (answer === declined) return t('declinedQuestion');
  const values = Object.entries(isObject(answer) ? answer : { answer });
  const said = (value: Json): string =>
    typeof value === 'boolean' ? formText(value ? 'yes' : 'no') : describeValue(value);
  return values.map(([name, value]) => (values.length > 1 ? `${name}: ${said(value)}` : said(value))).join('\n');
}
