import { KeyRound } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { masked } from '../../adapters/secrets/suspects.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/controls/button.tsx';
import { Segmented } from '../../ui/controls/segmented.tsx';
import { Dialog } from '../../ui/overlays/dialog.tsx';
import { placedCredential } from '../../workspace/settings/credential-uses.ts';
import { t } from './messages.ts';
import { keyOf, type Place } from './places.ts';
import type { Purpose } from './review.ts';

type Choice = 'replace' | 'keep' | 'undecided';

/**
 * The choice that a place starts with. A backup must restore what was stored, so it keeps everything. For text that the
 * author wrote, the user must decide.
 */
function firstChoice({ sort, strong }: Place, purpose: Purpose): Choice {
  if (!strong || purpose === 'backup') return 'keep';
  return sort === 'text' ? 'undecided' : 'replace';
}

/** Groups the places by `keyOf`, one question a group. The likeliest secrets come first. */
function questionsOf(places: Place[]): [key: string, place: Place, values: Set<string>][] {
  const questions = new Map<string, [string, Place, Set<string>]>();
  for (const place of places.toSorted((a, b) => +b.strong - +a.strong)) {
    const key = keyOf(place);
    if (!questions.get(key)?.[2].add(place.value)) questions.set(key, [key, place, new Set([place.value])]);
  }
  return [...questions.values()];
}

interface ReviewDialogProps {
  places: Place[];
  purpose: Purpose;
  /** With the keys of the places to replace. */
  onClose: (replaced?: Set<string>) => void;
}

export function ReviewDialog({ places, purpose, onClose }: ReviewDialogProps): ReactNode {
  const questions = useMemo(() => questionsOf(places), [places]);
  const [choices, setChoices] = useState(() => questions.map(([, place]) => firstChoice(place, purpose)));
  const kept = choices.filter((choice) => choice === 'keep').length;
  const finish = (): void =>
    onClose(new Set(questions.filter((_, at) => choices[at] === 'replace').map(([key]) => key)));
  const forAll = (choice: 'replace' | 'keep'): ReactNode => (
    <Button variant="ghost" onClick={() => setChoices(choices.map(() => choice))}>
      {t(`${choice}All`)}
    </Button>
  );
  return (
    <Dialog
      title={t('title')}
      onClose={onClose}
      footer={
        questions.length > 1 && (
          <div className="mr-auto -ml-2 flex">
            {forAll('replace')}
            {forAll('keep')}
          </div>
        )
      }
      confirm={{
        children: kept > 0 ? t('continueKeeping', { count: kept }) : t('continue'),
        disabled: choices.includes('undecided'),
        onClick: finish,
      }}
    >
      <p tabIndex={-1} data-autofocus className="text-muted outline-none">
        {t(purpose)}
      </p>
      <ul aria-label={t('places')} className="shrink-0 divide-y rounded-lg border">
        {questions.map(([key, place, values], at) => (
          <Question
            key={key}
            place={place}
            others={values.size - 1}
            choice={choices[at]!}
            onChoose={(choice) => setChoices(choices.with(at, choice))}
          />
        ))}
      </ul>
      <p className="text-sm text-faint">{t('unsure')}</p>
    </Dialog>
  );
}

interface QuestionProps {
  place: Place;
  others: number;
  choice: Choice;
  onChoose: (choice: Choice) => void;
}

function Question({ place, others, choice, onChoose }: QuestionProps): ReactNode {
  const { sort, where, value, strong, stored, replacement } = place;
  const name = place.name || t('unnamed');
  const exposed = strong && choice !== 'replace';
  return (
    <li className="flex items-start gap-2.5 px-3 py-2.5">
      <KeyRound className={`mt-1 ${exposed ? 'text-warning' : 'text-muted'}`} />
      <div className="flex min-w-0 flex-1 flex-col gap-0.5 wrap-anywhere">
        <div className="flex flex-wrap items-center gap-x-2">
          <span className="font-medium">{name}</span>
          <code className="font-mono text-sm text-muted">{masked(value)}</code>
          {others > 0 && <span className="text-sm text-faint">{t('moreValues', { count: others })}</span>}
          {stored ? <Badge tone="accent">{t('stored')}</Badge> : !strong && <Badge>{t('weak')}</Badge>}
        </div>
        <div className="text-sm text-muted">{where}</div>
        <div className={`text-sm ${exposed ? 'text-warning' : 'text-faint'}`}>
          {choice === 'replace' ? (
            <>
              {t('becomes')}{' '}
              <code className="font-mono">{sort === 'request' ? placedCredential(replacement) : replacement}</code>
              {sort !== 'record' && ` · ${t(sort === 'request' ? 'asksForTheirs' : 'changesText')}`}
            </>
          ) : (
            t(choice === 'keep' ? 'staysReadable' : 'undecided')
          )}
        </div>
      </div>
      <Segmented<Choice>
        aria-label={t('choiceFor', { name, where })}
        className="shrink-0"
        value={choice}
        onChange={onChoose}
        options={(['replace', 'keep'] as const).map((each) => ({ value: each, label: t(each) }))}
      />
    </li>
  );
}
