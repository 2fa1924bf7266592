import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { IndexedFile } from '../../adapters/knowledge/indexed-file.ts';
import { bases, type Base } from '../../storage/knowledge.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/controls/button.tsx';
import { FormRow } from '../../ui/controls/form-row.tsx';
import { Section } from '../../ui/section.tsx';
import { findConnection, settingsStore } from '../../workspace/settings/store.ts';
import { ConnectionSelect, Form, ModelInput } from '../settings/index.ts';
import { embedFile, isSettled, useJobs } from './jobs.ts';
import { t } from './messages.ts';

export function Embeddings({ base, files }: { base: Base; files: IndexedFile[] }): ReactNode {
  const connections = useStore(settingsStore, (settings) => settings.connections);
  const working = useJobs((jobs) => jobs.some((job) => job.baseId === base.id && !isSettled(job)));
  const [connection, setConnection] = useState(base.embeddings?.connection ?? '');
  const [typed, setTyped] = useState(base.embeddings?.model ?? '');
  const model = typed.trim();
  const embeddings = connection ? { connection, model } : undefined;
  const lacking = embeddings ? files.filter(({ vectors }) => vectors?.model !== model) : [];
  const changed =
    embeddings?.connection !== base.embeddings?.connection || embeddings?.model !== base.embeddings?.model;

  async function apply(): Promise<void> {
    await bases.update(base.id, (current) => current && { ...current, embeddings });
    for (const { name } of lacking) embedFile(base.id, name);
  }

  return (
    <div className="shrink-0 rounded-lg border">
      <Section
        title={t('byMeaning')}
        defaultOpen={false}
        badge={base.embeddings && <Badge tone="accent">{t('on')}</Badge>}
      >
        <p className="text-sm text-faint">{t('byMeaningHint')}</p>
        <Form className="flex items-end gap-2" onSubmit={apply}>
          <FormRow label={t('embeddingsConnection')} className="flex-1">
            <ConnectionSelect value={connection} emptyLabel={t('off')} onChange={setConnection} />
          </FormRow>
          {connection && (
            <FormRow label={t('embeddingsModel')} className="flex-1">
              <ModelInput connection={findConnection(connections, connection)} value={typed} onChange={setTyped} />
            </FormRow>
          )}
          <Button type="submit" disabled={working || embeddings?.model === '' || (!changed && lacking.length === 0)}>
            {lacking.length > 0 ? t('embedMissing', { count: lacking.length }) : t('apply')}
          </Button>
        </Form>
      </Section>
    </div>
  );
}
