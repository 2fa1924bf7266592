import { useState, type ReactNode } from 'react';
import type { NameCredential } from '../../adapters/api-import/openapi-security.ts';
import { parseOpenApi, type Api, type Operation } from '../../adapters/api-import/openapi.ts';
import { decodeUtf8 } from '../../adapters/flow-file/read.ts';
import { toFailure, type Failure } from '../../core/failure.ts';
import { toText } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { Badge } from '../../ui/badge.tsx';
import { Switch } from '../../ui/controls/checkbox.tsx';
import { FileDrop } from '../../ui/controls/file-drop.tsx';
import { Hint } from '../../ui/controls/form-row.tsx';
import { TextArea } from '../../ui/controls/text-area.tsx';
import { Dialog } from '../../ui/overlays/dialog.tsx';
import { toast } from '../../ui/overlays/toast.tsx';
import { changesData, currentProgram } from '../../workspace/analysis.ts';
import { pageHost } from '../../workspace/host.ts';
import { freeCredentialName } from '../../workspace/settings/free-name.ts';
import { currentSettings } from '../../workspace/settings/store.ts';
import { reveal } from '../../workspace/view.ts';
import { addTool, asOneStep } from '../canvas/index.ts';
import { FailureNotice } from '../runs/index.ts';
import { t } from './messages.ts';
import { Remark } from './row.tsx';
import { TickList, type TickItem } from './tick-list.tsx';

/** From the document's text, or from its address. */
async function readApi(source: string): Promise<Api> {
  const url = source.trim();
  const { credentials } = await currentSettings();
  const nameCredential: NameCredential = (wanted, origin) => freeCredentialName(wanted, origin, credentials);
  if (!/^https?:\/\/\S+$/i.test(url)) return parseOpenApi(source, undefined, nameCredential);
  const host = await pageHost(currentProgram().file);
  const request = { method: 'GET', url, headers: {}, timeoutMs: limits.httpMs };
  const { status, body } = await host.http(request, { signal: new AbortController().signal, span: '', report() {} });
  if (status >= 400) throw new Error(t('fetchFailed', { url, status }));
  return parseOpenApi(toText(body), url, nameCredential);
}

function addOperations(agentId: string, operations: Operation[], approval: boolean): void {
  const tools = operations.map(({ node }) =>
    approval && node.tool && changesData(node) ? { ...node, tool: { ...node.tool, approval } } : node,
  );
  asOneStep(() => tools.forEach((node) => addTool(agentId, node)));
  reveal(agentId);
  const names = new Set(operations.flatMap(({ credentials }) => credentials.map(({ name }) => name)));
  if (names.size > 0) toast(t('needsCredential', { names: [...names].join(', ') }), { durationMs: 15_000 });
}

export function OpenApiDialog({ agentId, onClose }: { agentId: string; onClose: () => void }): ReactNode {
  const [source, setSource] = useState('');
  const [state, setState] = useState<{ api?: Api; failure?: Failure; busy?: boolean }>({});
  const [ticked, setTicked] = useState<string[]>([]);
  const [approval, setApproval] = useState(true);
  const { api, failure, busy } = state;
  const chosen = api?.operations.filter(({ node }) => ticked.includes(node.id)) ?? [];

  function read(text: Promise<string> | string): void {
    setState({ busy: true });
    Promise.resolve(text)
      .then(readApi)
      .then(
        (loaded) => setState({ api: loaded }),
        (error) => setState({ failure: toFailure(error) }),
      );
  }

  function add(): void {
    addOperations(agentId, chosen, approval);
    onClose();
  }

  return (
    <Dialog
      title={api?.title || t('importOpenApi')}
      onClose={onClose}
      confirm={{
        children: api ? t('addTools', { count: ticked.length }) : t('readDocument'),
        busy,
        disabled: api ? ticked.length === 0 : !source.trim(),
        onClick: api ? add : () => read(source),
      }}
    >
      {api ? (
        <>
          <Hint>{[...new Set(api.operations.flatMap(({ origin }) => origin ?? []))].join(', ')}</Hint>
          <Remarks notes={api.notes} />
          <TickList items={api.operations.map(toItem)} ticked={ticked} onChange={setTicked} empty={t('noOperations')} />
          {api.operations.some(({ node }) => changesData(node)) && (
            <Switch label={t('approveChanges')} checked={approval} onChange={setApproval} />
          )}
        </>
      ) : (
        <>
          <TextArea
            aria-label={t('openApiSource')}
            placeholder={t('openApiSource')}
            className="font-mono text-sm"
            rows={4}
            value={source}
            onChange={setSource}
          />
          <FileDrop
            accept=".json,.yaml,.yml"
            hint={t('openApiFormats')}
            onFiles={([file]) => file && read(file.arrayBuffer().then(decodeUtf8))}
          />
          {failure && <FailureNotice failure={failure} />}
        </>
      )}
    </Dialog>
  );
}

function Remarks({ notes }: { notes: Failure[] }): ReactNode {
  return notes.map((note, index) => (
    <Remark key={index} warning>
      {describeFailure(note)}
    </Remark>
  ));
}

function toItem({ node, method, path, summary, tags, deprecated, notes }: Operation): TickItem {
  return {
    id: node.id,
    label: `${method} ${path}`,
    description: summary,
    keywords: [node.name, ...tags].join(' '),
    extra: (
      <>
        {deprecated && <Badge className="self-start">{t('deprecated')}</Badge>}
        <Remarks notes={notes} />
      </>
    ),
  };
}
