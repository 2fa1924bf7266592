import { type ReactNode, useState } from 'react';
import { useStore } from 'zustand';
import { Button } from '../../../ui/controls/button.tsx';
import { FormRow } from '../../../ui/controls/form-row.tsx';
import { SuggestInput } from '../../../ui/controls/text-input.tsx';
import { Notice } from '../../../ui/notice.tsx';
import { unlock } from '../../../workspace/settings/connection.ts';
import { findConnection, settingsStore, type SavedConnection } from '../../../workspace/settings/store.ts';
import { t } from '../messages.ts';
import { connectModel } from '../open-settings.ts';
import { ConnectionSelect } from './connection-select.tsx';

/** Unset means the default connection, and the connection's own model. */
export interface ModelChoice {
  connection?: string;
  model?: string;
}

export function ModelPicker({
  connection = '',
  model = '',
  onChange,
}: ModelChoice & { onChange: (choice: ModelChoice) => void }): ReactNode {
  const { loaded, connections, defaultConnection } = useStore(settingsStore);
  const chosen = connection ? findConnection(connections, connection) : defaultConnection;
  const change = (name: string, model?: string): void =>
    onChange({ connection: name || undefined, model: model || undefined });
  const add = async (): Promise<void> => change((await connectModel(connection)) ?? connection, model);
  return (
    <div className="flex flex-col gap-2">
      <div className="flex gap-2 *:flex-1">
        <FormRow label={t('connection')}>
          <ConnectionSelect value={connection} onChange={change} />
        </FormRow>
        {(chosen || model) && (
          <FormRow label={t('model')}>
            <ModelInput
              connection={chosen}
              value={model}
              placeholder={chosen?.model}
              onChange={(next) => change(connection, next)}
            />
          </FormRow>
        )}
      </div>
      {loaded && connection && !chosen && (
        <Notice
          tone="warning"
          action={
            <Button size="sm" onClick={() => void add()}>
              {t('addIt')}
            </Button>
          }
        >
          {t('noConnection', { name: connection })}
        </Notice>
      )}
    </div>
  );
}

interface ModelInputProps {
  connection: SavedConnection | undefined;
  value: string;
  onChange: (model: string) => void;
  placeholder?: string;
}

/** Suggests the connection's models. They are fetched on focus, since opening a flow must contact no one. */
export function ModelInput({ connection, ...input }: ModelInputProps): ReactNode {
  const [listed, setListed] = useState<{ of: SavedConnection; models: string[] }>();
  async function list(): Promise<void> {
    if (!connection || listed?.of === connection) return;
    const { listModels } = await import('../../../adapters/models/fetch-list.ts');
    setListed({ of: connection, models: await listModels(unlock(connection)) });
  }
  const suggestions = listed && listed.of === connection ? listed.models : [];
  // Without a list, a name can still be typed.
  return <SuggestInput {...input} suggestions={suggestions} onFocus={() => void list().catch(() => undefined)} />;
}
