import { Pencil, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { JsonObject } from '../../core/json.ts';
import { Badge } from '../../ui/badge.tsx';
import { IconButton } from '../../ui/button.tsx';
import { confirm } from '../../ui/prompts.tsx';
import { attempt } from '../editor/report.ts';
import { flowsUsing } from './flows-using.ts';
import { t } from './messages.ts';
import { deleteSetting } from './save.ts';
import type { SavedConnection, SavedCredential } from './store.ts';

type Saved = SavedConnection | SavedCredential;

export function SecretBadge({ item }: { item: Saved }): ReactNode {
  if (item.kind === 'connection' && item.keyless) return null;
  if (!item.secret) return <Badge tone="warning">{t('noKeyHere')}</Badge>;
  return item.secret.tabOnly && <Badge>{t('thisTab')}</Badge>;
}

interface EditAndDeleteProps {
  item: Saved;
  onEdit: () => unknown;
  /** Whether a node with these settings needs the item. */
  usedIn: (config: JsonObject) => boolean;
  /** What else deleting it brings about. */
  consequence?: string;
}

export function EditAndDelete({ item, onEdit, usedIn, consequence }: EditAndDeleteProps): ReactNode {
  const { name } = item;
  async function remove(): Promise<void> {
    const flows = (await flowsUsing(usedIn)).join(', ');
    const message = [t('secretGoes'), consequence, flows && t('usedBy', { flows })].filter(Boolean).join(' ');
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
