import { useMemo, useState, type KeyboardEvent, type ReactNode } from 'react';
import { parameterNames } from '../../../adapters/api-import/curl-node.ts';
import { outlineCurl, type CurlOutline, type Use } from '../../../adapters/api-import/curl-outline.ts';
import { variables } from '../../../adapters/api-import/shell-words.ts';
import { originOf } from '../../../adapters/secrets/new-credential.ts';
import { toFailure, type Failure } from '../../../core/failure.ts';
import { propertiesOf } from '../../../core/flow/json-schema.ts';
import type { Position } from '../../../core/flow/types.ts';
import { describeFailure } from '../../../i18n/messages.ts';
import { Badge } from '../../../ui/badge.tsx';
import { Switch } from '../../../ui/controls/checkbox.tsx';
import { Hint } from '../../../ui/controls/form-row.tsx';
import { Select } from '../../../ui/controls/select.tsx';
import { TextArea } from '../../../ui/controls/text-area.tsx';
import { isSubmitKey } from '../../../ui/keyboard.ts';
import { Notice } from '../../../ui/notice.tsx';
import { Dialog } from '../../../ui/overlays/dialog.tsx';
import { changesData, planNodeOf } from '../../../workspace/analysis.ts';
import { storedSecrets } from '../../../workspace/settings/stored-secrets.ts';
import { FailureNotice } from '../../runs/index.ts';
import { destinationIn, destinations, importCurl } from './curl-import.ts';
import { t } from './curl-messages.ts';
import { CurlValues, type ValueRow } from './curl-values.tsx';

export interface CurlDialogProps {
  pasted?: string;
  /** The HTTP node whose request is replaced. Without it a node is added, at `position` if it gets a card. */
  nodeId?: string;
  position?: Position;
  onClose: () => void;
}

function read(command: string): { outline?: CurlOutline; failure?: Failure } {
  try {
    return command.trim() ? { outline: outlineCurl(command, storedSecrets()) } : {};
  } catch (error) {
    return { failure: toFailure(error) };
  }
}

/** Shows what a cURL command would become. Nothing is made or stored until the user accepts. */
export function CurlDialog({ pasted = '', nodeId, position, onClose }: CurlDialogProps): ReactNode {
  const [command, setCommand] = useState(pasted);
  // By the name and text of a value, so that a switch stays with its value when the command is edited.
  const [chosen, setChosen] = useState<Record<string, { use?: Use; entered?: string }>>({});
  const [where, setWhere] = useState<string>();
  const [approvalChoice, setApproval] = useState<boolean>();
  const [saving, setSaving] = useState<{ busy?: boolean; failure?: Failure }>({});
  const { outline, failure = saving.failure } = useMemo(() => read(command), [command]);

  const existing = planNodeOf(nodeId ?? '');
  const changes = changesData({ kind: 'http', config: outline?.config ?? {} });
  const offered = existing ? [destinationIn(existing)] : destinations(changes, position);
  const destination = offered.find(({ label }) => label === where) ?? offered[0]!;
  const isTool = destination.role === 'tool';
  const approval = isTool && (approvalChoice ?? (existing?.node.tool?.approval || changes));
  const declared = Object.keys(propertiesOf(existing?.node.tool?.parameters));
  const names = outline ? parameterNames(outline) : [];
  const keyOf = (index: number): string => `${names[index]} ${outline!.values[index]!.written}`;
  const rows = (outline?.values ?? []).map((value, index): ValueRow => {
    const name = names[index]!;
    // An input holds a long integer as text, so a step would send it in quotes.
    const inexact = !isTool && value.schema.type !== 'string' && /\d{16}/.test(value.written);
    const choices = value.choices.filter((use) => use !== 'parameter' || !inexact);
    const { use = declared.includes(name) ? 'parameter' : value.guess, entered = '' } = chosen[keyOf(index)] ?? {};
    return { value, name, choices, entered, use: choices.includes(use) ? use : choices.at(-1)! };
  });
  const choose = (index: number, change: { use: Use } | { entered: string }): void =>
    setChosen({ ...chosen, [keyOf(index)]: { ...chosen[keyOf(index)], ...change } });
  const lost = declared.filter((name) => !rows.some((row) => row.name === name && row.use === 'parameter'));
  const notes = [
    ...(outline?.notes.map((note) => describeFailure(note)) ?? []),
    ...(outline && lost.length > 0 ? [t('lostParameters', { names: lost.join(', ') })] : []),
  ];

  function accept(): void {
    if (!outline || saving.busy) return;
    setSaving({ busy: true });
    const agreed = { uses: rows.map(({ use }) => use), entered: rows.map(({ entered }) => entered) };
    importCurl(outline, { ...agreed, destination, approval }).then(onClose, (error) =>
      setSaving({ failure: toFailure(error) }),
    );
  }

  // Enter accepts, except where it makes a new line: with Shift, or after a backslash.
  function onKeyDown(event: KeyboardEvent): void {
    const { target } = event;
    const continues = target instanceof HTMLTextAreaElement && command[target.selectionStart - 1] === '\\';
    if (!isSubmitKey(event) || continues || !outline) return;
    event.preventDefault();
    accept();
  }

  return (
    <Dialog
      title={t('title')}
      size="lg"
      onClose={onClose}
      confirm={{ children: t('import'), busy: saving.busy, disabled: !outline, onClick: accept }}
    >
      <div className="flex flex-col gap-3" onKeyDown={onKeyDown}>
        <TextArea
          aria-label={t('command')}
          className="font-mono text-sm"
          maxRows={outline ? 4 : 12}
          rows={outline ? 2 : 5}
          spellCheck={false}
          placeholder="curl https://api.example.com/orders -H 'Accept: application/json'"
          value={command}
          onChange={setCommand}
        />
        <Hint>{!outline && !failure && t('hint')}</Hint>
        {failure && <FailureNotice failure={failure} />}
        {outline && (
          <>
            <div className="flex items-center gap-2">
              <Badge tone={changes ? 'warning' : 'neutral'}>{outline.request.method}</Badge>
              <span className="truncate font-mono text-sm">{shownAddress(outline, rows)}</span>
            </div>
            <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
              {existing ? (
                <span className="text-muted">{t('replaces')}</span>
              ) : (
                <label className="flex items-center gap-2">
                  <span className="text-sm font-medium text-muted">{t('addAs')}</span>
                  <Select
                    aria-label={t('addAs')}
                    className="w-72"
                    value={destination.label}
                    options={offered.map(({ label }) => ({ value: label, label }))}
                    onChange={setWhere}
                  />
                </label>
              )}
              {isTool && <Switch label={t('approval')} checked={approval} onChange={setApproval} />}
            </div>
            {changes && destination.role === 'step' && <Notice tone="warning">{t('everyRun')}</Notice>}
            {rows.length > 0 && (
              <>
                <CurlValues
                  rows={rows}
                  onUse={(index, use) => choose(index, { use })}
                  onEnter={(index, entered) => choose(index, { entered })}
                />
                <Hint>
                  {t(isTool ? 'toolValues' : 'stepValues')}{' '}
                  {t('otherValues', { origin: originOf(outline.request.url)! })}
                </Hint>
              </>
            )}
            {notes.length > 0 && (
              <Notice title={t('notes')}>
                {notes.map((note) => (
                  <p key={note} className="text-sm">
                    {note}
                  </p>
                ))}
              </Notice>
            )}
          </>
        )}
      </div>
    </Dialog>
  );
}

/** The URL with `{name}` in place of each parameter and credential. */
function shownAddress({ config }: CurlOutline, rows: ValueRow[]): string {
  return (config.url as string).replace(variables, (_mark, index: number) => {
    const { use, name, value } = rows[index]!;
    return use === 'fixed' ? value.written : `{${name}}`;
  });
}
