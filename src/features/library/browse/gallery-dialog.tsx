import { useEffect, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { templates, type TemplateId } from '../../../adapters/templates/catalogue.ts';
import type { Flow } from '../../../core/flow/types.ts';
import { currentLanguage } from '../../../i18n/messages.ts';
import { Dialog } from '../../../ui/overlays/dialog.tsx';
import { openFlow } from '../../../workspace/library/navigation.ts';
import { attempt } from '../../../workspace/notices.ts';
import { settingsStore } from '../../../workspace/settings/store.ts';
import { addTemplate, fetchTemplate } from '../transfer/add-template.ts';
import { t } from './messages.ts';
import { Preview } from './preview.tsx';

export function GalleryDialog({ onClose }: { onClose: () => void }): ReactNode {
  const connection = useStore(settingsStore, ({ defaultConnection }) => defaultConnection);
  function use(id: TemplateId): void {
    onClose();
    attempt(async () => openFlow(await addTemplate(id)));
  }
  return (
    <Dialog title={t('gallery')} size="lg" onClose={onClose}>
      <p className="text-muted">{connection ? t('galleryOwnModel', { name: connection.name }) : t('galleryHint')}</p>
      <ul className="grid gap-3 sm:grid-cols-2 md:grid-cols-3">
        {templates.map((template) => {
          const { name, summary } = template[currentLanguage()];
          return (
            <li key={template.id} className="flex">
              <button
                type="button"
                className="flex w-full flex-col overflow-hidden rounded-lg border text-left transition-colors hover:border-accent"
                onClick={() => use(template.id)}
              >
                <TemplatePreview id={template.id} />
                <span className="px-3 pt-2 font-medium">{name}</span>{' '}
                <span className="px-3 pb-2.5 text-sm text-faint">{summary}</span>
              </button>
            </li>
          );
        })}
      </ul>
    </Dialog>
  );
}

function TemplatePreview({ id }: { id: TemplateId }): ReactNode {
  const [flow, setFlow] = useState<Flow>();
  useEffect(() => {
    // A template that cannot be fetched says so when it is chosen.
    fetchTemplate(id).then(
      ({ flows }) => setFlow(flows[0]),
      () => undefined,
    );
  }, [id]);
  return <span className="h-28 w-full border-b bg-canvas">{flow && <Preview flow={flow} />}</span>;
}
