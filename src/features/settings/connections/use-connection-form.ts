import { useState } from 'react';
import { useStore } from 'zustand';
import { listModels } from '../../../adapters/models/fetch-list.ts';
import { presetOf, presets } from '../../../adapters/models/presets.ts';
import { testConnection, type ConnectionTest } from '../../../adapters/models/test-connection.ts';
import { unlock } from '../../../workspace/settings/connection.ts';
import { saveConnection } from '../../../workspace/settings/save.ts';
import { settingsStore, type SavedConnection } from '../../../workspace/settings/store.ts';
import { useRequest, type Request } from '../use-request.ts';
import {
  addressFault,
  changeDraft,
  connectionOf,
  draftOf,
  faultsOf,
  isHeldBack,
  nameFor,
  withKeyBound,
  type Draft,
  type Faults,
} from './connection-draft.ts';

export interface ConnectionForm {
  draft: Draft;
  /** Empty until the first Test or Save. */
  faults: Faults;
  models: Request<string[]>;
  test: Request<ConnectionTest>;
  change: (changes: Partial<Draft>) => void;
  choosePreset: (id: string) => void;
  fetchModels: () => void;
  runTest: () => void;
  /** Saves the connection and gives its name, or undefined if a field is invalid. */
  save: () => Promise<string | undefined>;
}

export function useConnectionForm(earlier: SavedConnection | undefined, name: string | undefined): ConnectionForm {
  const others = useStore(settingsStore, ({ connections }) => connections).filter(
    (other) => other.name !== earlier?.name,
  );
  const [draft, setDraft] = useState(() => {
    const preset = presets.find(({ label }) => label.toLowerCase() === name?.toLowerCase()) ?? presets[0]!;
    const { baseURL, id } = preset;
    return draftOf(
      earlier ?? { kind: 'connection', name: name ?? nameFor(preset, others), formerNames: [], baseURL, preset: id },
    );
  });
  const [checked, setChecked] = useState(false);
  const models = useRequest<string[]>();
  const test = useRequest<ConnectionTest>();
  const faults = faultsOf(draft, others);

  function change(changes: Partial<Draft>): void {
    setDraft(changeDraft(draft, changes));
    test.clear();
    if ('baseURL' in changes || 'key' in changes || 'keyOrigin' in changes) models.clear();
  }

  function isReady(): boolean {
    setChecked(true);
    return !Object.values(faults).some(Boolean) && !isHeldBack(draft);
  }

  return {
    draft,
    faults: checked ? faults : {},
    models,
    test,
    change,
    choosePreset(id) {
      const preset = presetOf({ preset: id, baseURL: '' });
      const named = earlier || draft.name !== nameFor(presetOf(draft), others);
      change({ preset: id, baseURL: preset.baseURL, model: '', name: named ? draft.name : nameFor(preset, others) });
    },
    fetchModels() {
      if (addressFault(draft) || faults.key || isHeldBack(draft)) return;
      setDraft(withKeyBound);
      models.start((signal) => listModels(unlock(connectionOf(draft)), signal));
    },
    runTest() {
      if (!isReady()) return;
      setDraft(withKeyBound);
      test.start((signal) => testConnection(unlock(connectionOf(draft)), signal));
    },
    async save() {
      if (!isReady()) return undefined;
      const connection = connectionOf(draft);
      await saveConnection(connection, connection.secret, earlier);
      return connection.name;
    },
  };
}
