import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { Select } from '../../ui/controls/select.tsx';
import { TextInput } from '../../ui/controls/text-input.tsx';
import { settingsStore } from '../../workspace/settings/store.ts';
import { t } from './messages.ts';

/** Each is empty while it is not chosen. */
interface Choice {
  connection: string;
  model: string;
}

export function ModelChoice({
  connection,
  model,
  onChange,
}: Choice & { onChange: (choice: Choice) => void }): ReactNode {
  const { connections, defaultConnection } = useStore(settingsStore);
  const names = new Set([...connections.map(({ name }) => name), connection].filter(Boolean));
  const chosen = connection ? connections.find(({ name }) => name === connection) : defaultConnection;
  return (
    <div className="grid grid-cols-2 gap-2 *:min-w-0">
      <Select
        aria-label={t('connection')}
        value={connection}
        options={[{ value: '', label: t('usualConnection') }, ...[...names].map((value) => ({ value, label: value }))]}
        onChange={(value) => onChange({ connection: value, model })}
      />
      <TextInput
        aria-label={t('model')}
        placeholder={chosen?.model || t('model')}
        value={model}
        onChange={(value) => onChange({ connection, model: value })}
      />
    </div>
  );
}
