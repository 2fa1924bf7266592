import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { Select, type Option } from '../../../ui/controls/select.tsx';
import { findConnection, settingsStore } from '../../../workspace/settings/store.ts';
import { t } from '../messages.ts';
import { connectModel } from '../open-settings.ts';

/** The value of the option that adds a connection. It cannot be a connection's name, since names are trimmed. */
const addNew = ' new';

interface ConnectionSelectProps {
  /** Empty for the default connection, or for none when `emptyLabel` says so. */
  value: string;
  onChange: (name: string) => void;
  emptyLabel?: string;
  more?: Option<string>[];
}

export function ConnectionSelect({ value, onChange, emptyLabel, more = [] }: ConnectionSelectProps): ReactNode {
  const { connections, defaultConnection } = useStore(settingsStore);
  async function choose(choice: string): Promise<void> {
    const name = choice === addNew ? await connectModel() : choice;
    if (name !== undefined) onChange(name);
  }
  return (
    <Select
      value={findConnection(connections, value)?.name ?? value}
      placeholder={t('missing', { name: value })}
      onChange={(choice) => void choose(choice)}
      options={[
        { value: '', label: emptyLabel ?? t('defaultIs', { name: defaultConnection?.name ?? t('demo') }) },
        ...connections.map(({ name }) => ({ value: name, label: name })),
        ...more,
        { value: addNew, label: t('connectOption') },
      ]}
    />
  );
}
