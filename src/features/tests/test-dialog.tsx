import { Plus } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { filesIn } from '../../core/files/file.ts';
import type { Breach } from '../../runtime/tests/checks.ts';
import type { Check, FlowTest } from '../../runtime/tests/format.ts';
import { Button } from '../../ui/controls/button.tsx';
import { FormRow } from '../../ui/controls/form-row.tsx';
import { TextInput } from '../../ui/controls/text-input.tsx';
import { FileList } from '../../ui/files/file-chip.tsx';
import { formatSize } from '../../ui/format.ts';
import { Notice } from '../../ui/notice.tsx';
import { Dialog } from '../../ui/overlays/dialog.tsx';
import { Menu } from '../../ui/overlays/menu.tsx';
import { BreachView } from './breach-view.tsx';
import { blankDraft, checkTypes, fromDraft, toDraft, type CheckDraft } from './check-draft.ts';
import { CheckRow } from './check-row.tsx';
import { t } from './messages.ts';

function showOnMount(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

/** What there is to say and to try before a test is first saved. */
export interface NewTest {
  skippedTurns: number;
  standIns: string[];
  /** Replays the test. Empty if it passes. */
  findBreaches: (test: FlowTest) => Promise<Breach[]>;
}

export function TestDialog({
  test,
  asNew,
  onClose,
}: {
  test: FlowTest;
  asNew?: NewTest;
  onClose: (test?: FlowTest) => void;
}): ReactNode {
  const [name, setName] = useState(test.name);
  const [drafts, setDrafts] = useState(() => test.turns.map(({ checks }) => checks.map(toDraft)));
  const [tried, setTried] = useState(false);
  const [breaches, setBreaches] = useState<Breach[]>([]);
  const [busy, setBusy] = useState(false);
  const size = useMemo(() => formatSize(new Blob([JSON.stringify(test)]).size), [test]);

  function setTurn(turn: number, list: CheckDraft[]): void {
    setDrafts(drafts.with(turn, list));
    setBreaches([]);
  }

  const files = useMemo(() => filesIn(test), [test]);

  async function save(mustPass: boolean): Promise<void> {
    const checks = drafts.map((list) => list.map(fromDraft));
    if (checks.flat().some((check) => typeof check === 'string')) return setTried(true);
    const turns = test.turns.map((turn, index) => ({ ...turn, checks: checks[index] as Check[] }));
    const edited = { ...test, name: name.trim() || test.name, turns };
    setBusy(true);
    const found = mustPass && asNew ? await asNew.findBreaches(edited) : [];
    setBusy(false);
    if (found.length > 0) setBreaches(found);
    else onClose(edited);
  }

  return (
    <Dialog
      title={t(asNew ? 'saveTitle' : 'editTitle')}
      onClose={onClose}
      footer={breaches.length > 0 && <Button onClick={() => void save(false)}>{t('saveFailing')}</Button>}
      confirm={{ children: t('save'), disabled: busy, onClick: () => void save(true) }}
    >
      <FormRow label={t('name')}>
        <TextInput value={name} onChange={setName} />
      </FormRow>
      {asNew && (
        <Notice>
          {t('travels', { size })} {files.length > 0 && t('filesTravel')}
        </Notice>
      )}
      <FileList files={files} />
      {asNew && asNew.skippedTurns > 0 && <Notice tone="warning">{t('skipped', { count: asNew.skippedTurns })}</Notice>}
      {asNew && asNew.standIns.length > 0 && (
        <Notice tone="warning">{t('standIns', { names: asNew.standIns.join(', ') })}</Notice>
      )}
      {drafts.map((list, turn) => (
        <div key={turn} className="flex flex-col items-start gap-2">
          {drafts.length > 1 && (
            <h3 className="max-w-full truncate font-medium">
              {t('turn', { number: turn + 1, message: test.turns[turn]?.message ?? '' })}
            </h3>
          )}
          <ul className="flex w-full flex-col gap-2">
            {list.map((draft, index) => (
              <CheckRow
                key={draft.key}
                draft={draft}
                showFault={tried}
                onChange={(next) => setTurn(turn, next ? list.with(index, next) : list.toSpliced(index, 1))}
              />
            ))}
          </ul>
          <Menu
            trigger={
              <Button size="sm" icon={Plus}>
                {t('addCheck')}
              </Button>
            }
            items={checkTypes.map((type) => ({
              label: t(type),
              onSelect: () => setTurn(turn, [...list, blankDraft(type)]),
            }))}
          />
        </div>
      ))}
      {breaches.length > 0 && (
        <div ref={showOnMount}>
          <Notice tone="danger" title={t('wouldFail')}>
            <div className="flex flex-col gap-2">
              {t('wouldFailHint')}
              {breaches.map((breach, index) => (
                <BreachView key={index} {...breach} />
              ))}
            </div>
          </Notice>
        </div>
      )}
    </Dialog>
  );
}
