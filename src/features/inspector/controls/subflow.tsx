import { ExternalLink, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Flow, FlowNode } from '../../../core/flow/types.ts';
import { withValueAt } from '../../../core/json-path.ts';
import { literalText } from '../../../core/references/target.ts';
import type { Control } from '../../../nodes/settings.ts';
import { titleOf } from '../../../nodes/views.ts';
import { findRecord, isPublished } from '../../../storage/flows.ts';
import { listPublished, versions } from '../../../storage/versions.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { Select } from '../../../ui/controls/select.tsx';
import { askText } from '../../../ui/overlays/prompts.tsx';
import { toast } from '../../../ui/overlays/toast.tsx';
import { takesCalls } from '../../../workspace/bundle.ts';
import { createFlow, openFlow } from '../../../workspace/library/navigation.ts';
import { attempt } from '../../../workspace/notices.ts';
import { useQuery } from '../../editor/index.ts';
import { useInspected, useSetting, useValueAt } from '../inspected.ts';
import { t } from '../messages.ts';
import { Row } from '../row.tsx';

async function listCallable(): Promise<Flow[]> {
  return (await listPublished()).filter(takesCalls).sort((a, b) => a.name.localeCompare(b.name));
}

function emptySubflow(name: string, [trigger, ending]: [string, string]): Partial<Flow> {
  const node = (id: string, kind: string): FlowNode => ({
    id,
    kind,
    name: titleOf(kind),
    inputs: {},
    config: {},
    uses: [],
  });
  const nodes = [node('start', trigger), node('end', ending)];
  return { name, nodes, edges: [{ from: 'start', to: 'end' }] };
}

export function SubflowControl({
  control: { key, nameKey, versionKey, label, starter },
}: {
  control: Control<'subflow'>;
}): ReactNode {
  const { node, change } = useInspected();
  const at = ['config', key];
  const id = useSetting(key) as string;
  const version = useSetting(versionKey) as number | undefined;
  const pin = useValueAt(['config', versionKey]).set;
  const callable = useQuery(versions, listCallable);
  const record = useQuery(versions, () => findRecord(id), id);

  // Fixed inputs are kept, and any that no longer fit are pointed out. Stated parameters belonged to the old subflow.
  function choose(flow: Flow): void {
    let next = withValueAt(withValueAt(node, at, flow.id), ['config', versionKey], undefined);
    next = withValueAt(next, ['config', nameKey], flow.name);
    if (node.tool) {
      const { parameters: _parameters, ...tool } = node.tool;
      next = { ...next, tool: { ...tool, description: tool.description || literalText(flow.description ?? '') } };
    }
    change(next);
  }

  async function create(): Promise<void> {
    const name = await askText({ title: t('newSubflow'), label: t('name'), confirmLabel: t('create') });
    if (!name) return;
    const flow = await createFlow(emptySubflow(name, starter), { open: false });
    choose(flow);
    await openFlow(flow.id);
    toast(t('publishToUse', { name }), { durationMs: 10_000 });
  }

  const action = (
    <div className="flex">
      {record && !record.trashedAt && (
        <Button
          size="sm"
          variant="ghost"
          icon={ExternalLink}
          aria-label={t('openSubflow')}
          onClick={() => attempt(() => openFlow(id))}
        >
          {t('open')}
        </Button>
      )}
      <Button size="sm" variant="ghost" icon={Plus} aria-label={t('newSubflow')} onClick={() => attempt(create)}>
        {t('new')}
      </Button>
    </div>
  );
  const numbers = record && isPublished(record) ? record.versions.map((entry) => entry.version).reverse() : [];
  return (
    <>
      <Row at={at} label={label} action={action}>
        {callable?.length === 0 && !id ? (
          <p className="rounded-lg bg-subtle p-2 text-sm text-muted">{t('noSubflows')}</p>
        ) : (
          <Select
            value={id}
            placeholder={record?.name}
            options={(callable ?? []).map((flow) => ({ value: flow.id, label: flow.name }))}
            onChange={(chosen) => choose(callable!.find((flow) => flow.id === chosen)!)}
          />
        )}
      </Row>
      {(numbers.length > 0 || version) && (
        <Row at={['config', versionKey]} label={t('version')}>
          <Select
            value={String(version ?? 'latest')}
            options={[
              { value: 'latest', label: t('latestVersion') },
              ...numbers.map((number) => ({ value: String(number), label: t('pinnedVersion', { number }) })),
            ]}
            onChange={(chosen) => pin(Number(chosen) || undefined)}
          />
        </Row>
      )}
    </>
  );
}
