import { BookOpen, Pencil, Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { nodeResources } from '../../nodes/resources.ts';
import { bases, deleteBase, listBases, type Base } from '../../storage/knowledge.ts';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { askText, confirm } from '../../ui/overlays/prompts.tsx';
import { attempt } from '../../workspace/notices.ts';
import { flowsUsing } from '../../workspace/settings/flows-using.ts';
import { useQuery } from '../editor/index.ts';
import { Intro, Item, ItemList } from '../settings/index.ts';
import { endJobs } from './jobs.ts';
import { t } from './messages.ts';
import { newBase, openBase } from './open-base.ts';

async function rename({ id, name: initial }: Base): Promise<void> {
  const name = await askText({ title: t('rename', { name: initial }), label: t('name'), initial });
  if (name) await bases.update(id, (base) => base && { ...base, name });
}

async function remove({ id, name }: Base): Promise<void> {
  const flows = (await flowsUsing((node) => nodeResources(node).knowledgeBase === id)).join(', ');
  const message = `${t('deleteBase')} ${flows && t('usedBy', { flows })}`;
  if (!(await confirm({ title: t('deleteTitle', { name }), message, confirmLabel: t('delete'), danger: true }))) return;
  endJobs(id);
  await deleteBase(id);
}

export function BasesPanel(): ReactNode {
  const all = useQuery(bases, listBases);
  return (
    <>
      <Intro
        action={
          <Button variant="primary" icon={Plus} onClick={() => attempt(newBase)}>
            {t('newBase')}
          </Button>
        }
      >
        {t('intro')}
      </Intro>
      {all?.length === 0 && <EmptyState icon={BookOpen} title={t('noBases')} className="flex-1" />}
      <ItemList>
        {all?.map((base) => (
          <Item
            key={base.id}
            icon={BookOpen}
            name={base.name}
            detail={base.embeddings ? t('hybrid', base.embeddings) : t('keyword')}
          >
            <Button size="sm" className="mr-1" onClick={() => void openBase(base.id)}>
              {t('open')}
            </Button>
            <IconButton icon={Pencil} label={t('rename', base)} onClick={() => attempt(() => rename(base))} />
            <IconButton icon={Trash2} label={t('deleteNamed', base)} onClick={() => attempt(() => remove(base))} />
          </Item>
        ))}
      </ItemList>
    </>
  );
}
