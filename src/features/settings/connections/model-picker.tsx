import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { Button } from '../../../ui/controls/button.tsx';
import { FormRow } from '../../../ui/controls/form-row.tsx';
import { Notice } from '../../../ui/notice.tsx';
import { findConnection, settingsStore } from '../../../workspace/settings/store.ts';
import { connectModel } from '../open-settings.ts';
import { t } from '../pickers-messages.ts';
import { ConnectionSelect } from './connection-select.tsx';
import { ModelInput } from './model-input.tsx';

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
              {t('add')}
            </Button>
          }
        >
          {t('noConnection', { name: connection })}
        </Notice>
      )}
    </div>
  );
}
