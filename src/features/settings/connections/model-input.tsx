import { useState, type ReactNode } from 'react';
import { SuggestInput } from '../../../ui/controls/suggest-input.tsx';
import { unlock } from '../../../workspace/settings/connection.ts';
import type { SavedConnection } from '../../../workspace/settings/store.ts';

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
