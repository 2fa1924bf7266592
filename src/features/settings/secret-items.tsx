import { Pencil, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FlowNode } from '../../core/flow/types.ts';
import { listBases } from '../../storage/knowledge.ts';
import { Badge } from '../../ui/badge.tsx';
import { IconButton } from '../../ui/controls/button.tsx';
import { confirm } from '../../ui/overlays/prompts.tsx';
import { attempt } from '../../workspace/notices.ts';
import { flowsUsing } from '../../workspace/settings/flows-using.ts';
import { deleteSetting } from '../../workspace/settings/save.ts';
import {
  findConnection,
  settingsStore,
  type SavedConnection,
  type SavedCredential,
} from '../../workspace/settings/store.ts';
import { t } from './messages.ts';

type Saved = SavedConnection | SavedCredential;

export function SecretBadge({ item }: { item: Saved }): ReactNode {
  if (item.kind === 'connection' && item.keyless) return null;
  if (!item.secret) return <Badge tone="warning">{t('noKeyHere')}</Badge>;
  return item.secret.tabOnly && <Badge>{t('thisTab')}</Badge>;
}

async function basesUsing(item: Saved): Promise<string[]> {
  const { connections } = settingsStore.getState();
  const users = (await listBases()).filter(
    ({ embeddings }) => embeddings && findConnection(connections, embeddings.connection)?.name === item.name,
  );
  return item.kind === 'connection' ? users.map(({ name }) => name) : [];
}

interface EditAndDeleteProps {
  item: Saved;
  onEdit: () => unknown;
  /** Whether a node needs the item. */
  usedIn: (node: FlowNode) => boolean;
  /** What else deleting it brings about. */
  consequence?: string;
}

export function EditAndDelete({ item, onEdit, usedIn, consequence }: EditAndDeleteProps): ReactNode {
  const { name } = item;
  async function remove(): Promise<void> {
    const flows = (await flowsUsing(usedIn)).join(', ');
    const bases = (await basesUsing(item)).join(', ');
    const users = [flows && t('usedBy', { flows }), bases && t('embedsWith', { bases })];
    const message = [t('secretGoes'), consequence, ...users].filter(Boolean).join(' ');
    if (await confirm({ title: t('deleteTitle', { name }), message, confirmLabel: t('delete'), danger: true }))
      await deleteSetting(item);
  }
  return (
    <>
      <IconButton icon={Pencil} label={t('editNamed', { name })} onClick={() => attempt(onEdit)} />
      <IconButton icon={Trash2} label={t('deleteNamed', { name })} onClick={() => attempt(remove)} />
    </>
  );
}
