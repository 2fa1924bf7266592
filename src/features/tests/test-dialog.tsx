import { Plus } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import type { Check, FlowTest } from '../../runtime/tests/format.ts';
import { Button } from '../../ui/controls/button.tsx';
import { FormRow } from '../../ui/controls/form-row.tsx';
import { TextInput } from '../../ui/controls/text-input.tsx';
import { formatSize } from '../../ui/format.ts';
import { Notice } from '../../ui/notice.tsx';
import { Dialog } from '../../ui/overlays/dialog.tsx';
import { Menu } from '../../ui/overlays/menu.tsx';
import { blankDraft, checkTypes, fromDraft, toDraft, type CheckDraft } from './check-draft.ts';
import { CheckRow } from './check-row.tsx';
import { t } from './messages.ts';

export function TestDialog({
  test,
  isNew,
  onClose,
}: {
  test: FlowTest;
  isNew: boolean;
  onClose: (test?: FlowTest) => void;
}): ReactNode {
  const [name, setName] = useState(test.name);
  const [drafts, setDrafts] = useState(() => test.turns.map(({ checks }) => checks.map(toDraft)));
  const [tried, setTried] = useState(false);
  const size = useMemo(() => formatSize(new Blob([JSON.stringify(test)]).size), [test]);
  const setTurn = (turn: number, list: CheckDraft[]): void => setDrafts(drafts.with(turn, list));

  function save(): void {
    const checks = drafts.map((list) => list.map(fromDraft));
    if (checks.flat().some((check) => typeof check === 'string')) return setTried(true);
    const turns = test.turns.map((turn, index) => ({ ...turn, checks: checks[index] as Check[] }));
    onClose({ ...test, name: name.trim() || test.name, turns });
  }

  return (
    <Dialog
      title={t(isNew ? 'saveTitle' : 'editTitle')}
      onClose={() => onClose()}
      footer={
        <>
          <Button onClick={() => onClose()}>{t('cancel')}</Button>
          <Button variant="primary" onClick={save}>
            {t('save')}
          </Button>
        </>
      }
    >
      <FormRow label={t('name')}>
        <TextInput value={name} onChange={setName} />
      </FormRow>
      {isNew && <Notice>{t('travels', { size })}</Notice>}
      {drafts.map((list, turn) => (
        <div key={turn} className="flex flex-col items-start gap-2">
          {drafts.length > 1 && (
            <h3 className="max-w-full truncate font-medium">
              {t('turn', { number: turn + 1, message: test.turns[turn]!.message ?? '' })}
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
    </Dialog>
  );
}
