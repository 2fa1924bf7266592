import { FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { bases, listBases } from '../../storage/knowledge.ts';
import { IconButton } from '../../ui/controls/button.tsx';
import { Select } from '../../ui/controls/select.tsx';
import { attempt } from '../../workspace/notices.ts';
import { useQuery } from '../editor/index.ts';
import { t } from './messages.ts';
import { newBase, openBase } from './open-base.ts';

const addNew = ' new';

export function BasePicker({ value, onChange }: { value: string; onChange: (id: string) => void }): ReactNode {
  const all = useQuery(bases, listBases);
  return (
    <div className="flex gap-1">
      <Select
        aria-label={t('base')}
        className="flex-1"
        value={value}
        placeholder={all && value ? t('missing') : t('choose')}
        onChange={(choice) => (choice === addNew ? attempt(() => newBase(onChange)) : onChange(choice))}
        options={[
          ...(all ?? []).map(({ id, name }) => ({ value: id, label: name })),
          { value: addNew, label: t('newBaseMenu') },
        ]}
      />
      {all?.some(({ id }) => id === value) && (
        <IconButton icon={FolderOpen} label={t('openBase')} onClick={() => void openBase(value)} />
      )}
    </div>
  );
}
