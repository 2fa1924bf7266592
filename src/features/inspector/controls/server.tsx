import { RefreshCw, Terminal } from 'lucide-react';
import { useEffect, useState, type ClipboardEvent, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { isCurl } from '../../../adapters/api-import/curl.ts';
import type { ToolSpec } from '../../../core/agent/message.ts';
import type { CredentialRef } from '../../../core/engine/host.ts';
import { toFailure, type Failure } from '../../../core/failure.ts';
import { toText } from '../../../core/json.ts';
import { outcomeOf } from '../../../core/references/evaluate.ts';
import type { Scope } from '../../../core/references/resolve.ts';
import { readFrom } from '../../../nodes/http/reader.ts';
import { serverOf, type Config as McpConfig } from '../../../nodes/mcp/node.ts';
import { writtenResource } from '../../../nodes/resources.ts';
import type { Control } from '../../../nodes/settings.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { Select } from '../../../ui/controls/select.tsx';
import { pageHost } from '../../../workspace/host.ts';
import { localServices } from '../../../workspace/local/client.ts';
import { tokenStore } from '../../../workspace/local/token.ts';
import { attempt } from '../../../workspace/notices.ts';
import { openCurlDialog } from '../../canvas/index.ts';
import { FailureNotice } from '../../runs/index.ts';
import { CredentialPicker } from '../../settings/index.ts';
import { useInspected, useSetting, useValueAt } from '../inspected.ts';
import { t } from '../messages.ts';
import { evaluateInEditor } from '../references/use-preview.ts';
import { useSources } from '../references/use-sources.ts';
import { ValueEditor } from '../references/value-editor.tsx';
import { Group, Remark, Row } from '../row.tsx';
import { TickList } from '../tick-list.tsx';

export function UrlControl({
  control: { key, label, hint, placeholder, curl },
}: {
  control: Control<'url'>;
}): ReactNode {
  const { node } = useInspected();
  const at = ['config', key];
  const { value, type } = useValueAt(at);

  function offerCurl(pasted?: string): void {
    attempt(() => openCurlDialog({ pasted, nodeId: node.id }));
  }

  function takeCurl(event: ClipboardEvent): void {
    const text = event.clipboardData.getData('text/plain');
    if (!curl || !isCurl(text)) return;
    event.preventDefault();
    event.stopPropagation();
    offerCurl(text);
  }

  const action = curl && (
    <Button size="sm" variant="ghost" icon={Terminal} onClick={() => offerCurl()}>
      {t('pasteCurl')}
    </Button>
  );
  return (
    <Row at={at} label={label} hint={hint} action={action}>
      <div className="flex" onPasteCapture={takeCurl}>
        <ValueEditor at={at} placeholder={placeholder} value={value} onChange={type} />
      </div>
    </Row>
  );
}

export function CredentialControl({ control: { key, label, hint } }: { control: Control<'credential'> }): ReactNode {
  const at = ['config', key];
  const { set } = useValueAt(at);
  const value = useSetting(key) as CredentialRef | undefined;
  const url = toText(writtenResource(useInspected().node, 'url'));
  return (
    <Row at={at} label={label} hint={hint ?? (value && t('moreCredentials', { example: '{{credentials.NAME}}' }))}>
      <CredentialPicker value={value} url={url} onChange={set} />
    </Row>
  );
}

/** The names in the file of `--mcp`. Those that are `remote` have an address, and cannot be chosen. */
const noServers: Record<'local' | 'remote', string[]> = { local: [], remote: [] };

export function LocalServerControl({ control: { key, label } }: { control: Control<'localServer'> }): ReactNode {
  const at = ['config', key];
  const { set } = useValueAt(at);
  const chosen = (useSetting(key) as string | undefined) ?? '';
  const token = useStore(tokenStore);
  const [names, setNames] = useState<typeof noServers>();
  useEffect(() => {
    localServices().then(
      (services) => setNames((services?.mcp ?? noServers) as typeof noServers),
      () => setNames(noServers),
    );
  }, [token]);
  const { local, remote } = names ?? noServers;
  const isMissing = names !== undefined && chosen !== '' && ![...local, ...remote].includes(chosen);
  const isRemote = remote.includes(chosen);
  const hint =
    remote.length > 0
      ? t('remoteServers', { names: remote.join(', ') })
      : local.length === 0
        ? t('noLocalServers')
        : undefined;
  const options = [
    { value: '', label: t('serverAtUrl') },
    ...[...new Set([...local, chosen])].filter(Boolean).map((name) => ({ value: name, label: name })),
  ];
  return (
    <Row at={at} label={label} hint={chosen === '' ? hint : undefined}>
      <Select value={chosen} options={options} onChange={(name) => set(name || undefined)} />
      {isMissing && <Remark warning>{t('localServerMissing', { name: chosen })}</Remark>}
      {isRemote && <Remark warning>{t('remoteServers', { names: chosen })}</Remark>}
    </Row>
  );
}

/** The server is contacted only when the user asks. */
export function ServerToolsControl({ control: { key, label } }: { control: Control<'serverTools'> }): ReactNode {
  const { planNode, program } = useInspected();
  const at = ['config', key];
  const { set } = useValueAt(at);
  const allowed = useSetting(key) as string[] | undefined;
  const sources = useSources(at);
  const config = planNode.config as McpConfig;
  const place = config.server || config.url.source;
  const [listing, setListing] = useState<{ of: unknown; tools?: ToolSpec[]; failure?: Failure }>();
  const current = listing?.of === place ? listing : undefined;
  const tools = current?.tools;

  async function list(): Promise<void> {
    setListing({ of: place });
    try {
      const host = await pageHost(program.file);
      const context = { signal: new AbortController().signal, span: '', report() {} };
      const expressions = planNode.expressions.flatMap((placed) =>
        placed.at[0] === 'config' ? placed.expression : [],
      );
      const results = await evaluateInEditor(expressions, program, sources, context.signal);
      const scope: Scope = {
        rootOf: (target) => sources.rootOf(target),
        resultOf: (expression) => outcomeOf(results.get(expression), expression),
      };
      setListing({
        of: place,
        tools: await host.mcpTools(serverOf(config, { read: readFrom(scope) }), context),
      });
    } catch (error) {
      setListing({ of: place, failure: toFailure(error) });
    }
  }

  const unlisted = allowed?.filter((name) => !tools?.some((tool) => tool.name === name)) ?? [];
  const items = [
    ...(tools ?? []).map(({ name, description }) => ({ id: name, label: name, description })),
    ...unlisted.map((name) => ({ id: name, label: name, extra: tools && <Remark warning>{t('notOnServer')}</Remark> })),
  ];
  const action = (
    <Button
      size="sm"
      icon={RefreshCw}
      disabled={!place}
      busy={current && !tools && !current.failure}
      onClick={() => void list()}
    >
      {t('listTools')}
    </Button>
  );
  return (
    <Group at={at} label={label} action={action} hint={!allowed && t('allToolsOffered')}>
      {current?.failure && <FailureNotice failure={current.failure} />}
      {(tools ?? allowed) && (
        <TickList items={items} ticked={allowed ?? items.map(({ id }) => id)} onChange={set} empty={t('noTools')} />
      )}
    </Group>
  );
}
