import { Download } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { nodesOf } from '../../../core/flow/restore.ts';
import type { Flow } from '../../../core/flow/types.ts';
import { nodeResources } from '../../../nodes/resources.ts';
import { versions } from '../../../storage/versions.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { Checkbox } from '../../../ui/controls/checkbox.tsx';
import { CopyButton } from '../../../ui/controls/copy-button.tsx';
import { Segmented } from '../../../ui/controls/segmented.tsx';
import { Dialog } from '../../../ui/overlays/dialog.tsx';
import { Tabs } from '../../../ui/tabs.tsx';
import { attempt } from '../../../workspace/notices.ts';
import { useQuery } from '../../editor/index.ts';
import { bundleForExport, downloadFile, fileNameOf, type Format } from './export.ts';
import { HeldFiles } from './held-files.tsx';
import { howToRun } from './how-to-run.ts';
import { t } from './messages.ts';
import { MissingSubflows } from './missing-subflows.tsx';

export function ExportDialog({ flow, onClose }: { flow: Flow; onClose: () => void }): ReactNode {
  const file = useQuery(versions, () => bundleForExport(flow));
  const [withKnowledge, setWithKnowledge] = useState(false);
  const [tab, setTab] = useState<'shell' | 'code'>('shell');
  const [format, setFormat] = useState<Format>('json');
  if (!file) return null;
  const subflows = file.flows.slice(1).map(({ name, version }) => `${name} v${version}`);
  const searches = nodesOf(file).some((node) => nodeResources(node).knowledgeBase !== undefined);
  const example = howToRun(file, fileNameOf(flow, format))[tab];
  const save = (): void => attempt(() => downloadFile(file, withKnowledge, format).then((saved) => saved && onClose()));
  return (
    <Dialog
      title={t('exportTitle', { name: flow.name })}
      size="lg"
      onClose={onClose}
      footer={
        <>
          <Segmented<Format>
            aria-label={t('format')}
            className="shrink-0"
            value={format}
            onChange={setFormat}
            options={(['json', 'yaml'] as const).map((value) => ({ value, label: value.toUpperCase() }))}
          />
          <span className="mr-auto truncate font-mono text-sm text-faint">{fileNameOf(flow, format)}</span>
          <Button variant="primary" icon={Download} data-autofocus onClick={save}>
            {t('download')}
          </Button>
        </>
      }
    >
      <p className="wrap-anywhere text-muted">
        {t('holds')} {subflows.length > 0 && t('withSubflows', { names: subflows.join(', ') })}
      </p>
      <MissingSubflows flow={flow} />
      <HeldFiles flows={file.flows} />
      {searches && <Checkbox label={t('withKnowledge')} checked={withKnowledge} onChange={setWithKnowledge} />}
      <h3 className="mt-1 font-medium">{t('runIt')}</h3>
      <Tabs
        aria-label={t('runIt')}
        className="rounded-lg border"
        value={tab}
        onChange={setTab}
        tabs={(['shell', 'code'] as const).map((value) => ({ value, label: t(value) }))}
        action={<CopyButton text={example} />}
      >
        <pre className="min-h-56 rounded-b-lg bg-subtle p-3 font-mono text-sm leading-5 wrap-anywhere whitespace-pre-wrap">
          {example}
        </pre>
      </Tabs>
    </Dialog>
  );
}
