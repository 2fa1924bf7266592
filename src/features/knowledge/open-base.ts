import { newId } from '../../core/new-id.ts';
import { createBase, listBases } from '../../storage/knowledge.ts';
import { askText } from '../../ui/overlays/prompts.tsx';
import { freeName } from '../../workspace/settings/free-name.ts';
import { openOverlay } from '../editor/index.ts';
import { t } from './messages.ts';

export function openBase(id: string): Promise<void> {
  return openOverlay(async () => (await import('./base-dialog.tsx')).BaseDialog, { id });
}

/** Asks for a name, then opens the new base for its files. */
export async function newBase(onCreated?: (id: string) => void): Promise<void> {
  const initial = freeName(t('firstName'), await listBases());
  const name = await askText({ title: t('newBase'), label: t('name'), initial, confirmLabel: t('create') });
  if (!name) return;
  const id = newId();
  await createBase({ id, name });
  onCreated?.(id);
  await openBase(id);
}
