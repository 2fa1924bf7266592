import { Check, ChevronDown, CircleAlert, LoaderCircle } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { outageStore } from '../../storage/database.ts';
import { IconButton } from '../../ui/controls/button.tsx';
import { isSubmitKey } from '../../ui/keyboard.ts';
import { Menu } from '../../ui/overlays/menu.tsx';
import { edit } from '../../workspace/document.ts';
import { saveStateStore } from '../../workspace/library/save-state.ts';
import { attempt } from '../../workspace/notices.ts';
import { useFlow } from '../editor/index.ts';
import { commandGroups } from './commands.ts';
import { t } from './messages.ts';

export function FlowTitle(): ReactNode {
  const id = useFlow((flow) => flow.id);
  return (
    <div className="flex min-w-20 items-center sm:gap-1 overflow-hidden p-0.5">
      <NameInput key={id} />
      <FlowMenu />
      <SaveStatus />
    </div>
  );
}

function NameInput(): ReactNode {
  const name = useFlow((flow) => flow.name);
  // A flow always has a name, so an emptied box is held here until it is filled or left.
  const [blank, setBlank] = useState<string>();
  return (
    <input
      aria-label={t('flowName')}
      autoComplete="off"
      value={blank ?? name}
      className="h-7 max-w-72 min-w-8 field-sizing-content truncate rounded-md px-1.5 font-medium hover:bg-hover"
      onChange={({ target: { value } }) => {
        setBlank(value.trim() ? undefined : value);
        if (value.trim()) edit((flow) => void (flow.name = value), 'flow name');
      }}
      onBlur={() => setBlank(undefined)}
      onKeyDown={(event) => isSubmitKey(event) && event.currentTarget.blur()}
    />
  );
}

function FlowMenu(): ReactNode {
  const items = commandGroups().flatMap((group) => [
    'separator' as const,
    ...group.map(({ label, icon, run }) => ({ label, icon, onSelect: () => attempt(run) })),
  ]);
  return <Menu trigger={<IconButton size="sm" icon={ChevronDown} label={t('flowMenu')} />} items={items} />;
}

const icons = { saved: Check, saving: LoaderCircle, notSaved: CircleAlert };

function SaveStatus(): ReactNode {
  const { unsaved, failure } = useStore(saveStateStore);
  const outage = useStore(outageStore);
  const state = !unsaved ? 'saved' : failure || outage ? 'notSaved' : 'saving';
  const Icon = icons[state];
  return (
    <span
      data-testid="save-state"
      className={`flex shrink-0 items-center gap-1 text-sm ${state === 'notSaved' ? 'font-medium text-danger' : 'text-faint'}`}
    >
      <Icon className="size-3" />
      <span className="max-sm:sr-only">{t(state)}</span>
    </span>
  );
}
