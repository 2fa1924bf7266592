import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { connectionDefaults } from '../../../adapters/models/connection.ts';
import { presetHint } from '../../../adapters/models/messages.ts';
import { presetOf, presets } from '../../../adapters/models/presets.ts';
import { limits } from '../../../core/limits.ts';
import { Button, IconButton } from '../../../ui/controls/button.tsx';
import { FormRow } from '../../../ui/controls/form-row.tsx';
import { NumberInput } from '../../../ui/controls/number-input.tsx';
import { Select } from '../../../ui/controls/select.tsx';
import { TextArea } from '../../../ui/controls/text-area.tsx';
import { SuggestInput, TextInput } from '../../../ui/controls/text-input.tsx';
import { formatDuration } from '../../../ui/format.ts';
import { Notice } from '../../../ui/notice.tsx';
import { Section } from '../../../ui/section.tsx';
import { webOrigin } from '../../../workspace/settings/origins.ts';
import type { SavedConnection } from '../../../workspace/settings/store.ts';
import { FormDialog, SecretInput, TabOnly } from '../form.tsx';
import { t } from '../messages.ts';
import { blockedIn, RelayOffer } from '../relay-offer.tsx';
import { t as bar } from '../top-bar-messages.ts';
import { hasSecret, isHeldBack, type Draft, type Faults } from './connection-draft.ts';
import { useConnectionForm, type ConnectionForm } from './use-connection-form.ts';

interface ConnectionDialogProps {
  earlier?: SavedConnection;
  /** The name to propose for a new connection, when a flow already uses one. */
  name?: string;
  onClose: (name?: string) => void;
}

export function ConnectionDialog({ earlier, name, onClose }: ConnectionDialogProps): ReactNode {
  const form = useConnectionForm(earlier, name);
  const { draft, faults, change, test } = form;
  const preset = presetOf(draft);

  async function save(): Promise<void> {
    const saved = await form.save();
    if (saved) onClose(saved);
  }

  const testing = (
    <>
      <TestResult {...test} />
      <Button className="mr-auto" busy={test.busy} onClick={form.runTest}>
        {t('test')}
      </Button>
    </>
  );
  return (
    <FormDialog
      title={earlier ? t('editConnection') : bar('connect')}
      onClose={onClose}
      onSave={save}
      actions={testing}
    >
      <div className="flex gap-2 *:flex-1">
        <FormRow label={t('provider')}>
          <Select
            value={preset.id}
            onChange={form.choosePreset}
            options={presets.map(({ id, label }) => ({
              value: id,
              label: id === 'custom' ? t('otherProvider') : label,
            }))}
          />
        </FormRow>
        <FormRow label={t('name')} error={faults.name}>
          <TextInput value={draft.name} onChange={(text) => change({ name: text })} />
        </FormRow>
      </div>
      <p className="-mt-1 text-sm text-faint">{presetHint(preset.id)}</p>
      <FormRow label={t('baseURL')} error={faults.baseURL}>
        <TextInput
          value={draft.baseURL}
          placeholder="https://api.example.com/v1"
          spellCheck={false}
          onChange={(baseURL) => change({ baseURL })}
        />
      </FormRow>
      <FormRow label={t('apiKey')} error={faults.key}>
        <SecretInput
          value={draft.key}
          placeholder={preset.needsKey ? undefined : t('optional')}
          onChange={(key) => change({ key })}
        />
      </FormRow>
      <TabOnly checked={draft.tabOnly} onChange={(tabOnly) => change({ tabOnly })} />
      <HeldBackKey {...form} />
      <ModelRow {...form} />
      <ConnectionOptions draft={draft} change={change} faults={faults} />
    </FormDialog>
  );
}

function HeldBackKey({ draft, change }: ConnectionForm): ReactNode {
  const now = webOrigin(draft.baseURL);
  if (!now || !isHeldBack(draft)) return null;
  const action = (
    <>
      <Button size="sm" onClick={() => change({ keyOrigin: now })}>
        {t('useKeyHere')}
      </Button>
      <Button size="sm" onClick={() => change({ key: '', headers: '' })}>
        {t('dropKey')}
      </Button>
    </>
  );
  return (
    <Notice tone="warning" action={action}>
      {t('heldBack', { before: draft.keyOrigin!, now })}
    </Notice>
  );
}

function ModelRow({ draft, faults, models, test, change, fetchModels }: ConnectionForm): ReactNode {
  const { value: listed, busy } = models;
  // A test that worked shows that the server can be reached now, as it can once the relay is allowed.
  const isOutdated = test.value && models.failure && blockedIn(models.failure);
  const { error, failure }: Partial<typeof models> = isOutdated ? {} : models;
  const hint = listed ? t('listed', { count: listed.length }) : error && t('unlisted', { reason: error });
  const fetchesOnFocus = !listed && !busy && !error && (draft.keyOrigin !== undefined || !hasSecret(draft));
  // The line is always there, so that an arriving list moves nothing under the pointer.
  return (
    <>
      <FormRow label={t('model')} hint={hint ?? '\u00a0'} error={!error && faults.model}>
        <div className="flex gap-1">
          <SuggestInput
            value={draft.model ?? ''}
            suggestions={listed ?? []}
            placeholder={t('modelPlaceholder')}
            onChange={(model) => change({ model })}
            onFocus={() => fetchesOnFocus && fetchModels()}
          />
          <IconButton icon={RefreshCw} label={t('fetchModels')} busy={busy} onClick={fetchModels} />
        </div>
      </FormRow>
      {!test.failure && <RelayOffer failure={failure} />}
    </>
  );
}

function TestResult({ value, error, failure }: ConnectionForm['test']): ReactNode {
  if (!value && !error) return null;
  return (
    <Notice tone={!value ? 'danger' : value.tools ? 'success' : 'warning'} className="mb-1 w-full">
      {value
        ? t(value.tools ? 'works' : 'noTools', { model: value.model, time: formatDuration(value.durationMs) })
        : error}
      <RelayOffer failure={failure} />
    </Notice>
  );
}

interface ConnectionOptionsProps {
  draft: Draft;
  change: (changes: Partial<Draft>) => void;
  faults: Faults;
}

export function ConnectionOptions({ draft, change, faults }: ConnectionOptionsProps): ReactNode {
  const usualIdleMs = presetOf(draft).idleTimeoutMs ?? connectionDefaults.idleTimeoutMs;
  return (
    <Section
      title={t('advanced')}
      defaultOpen={Boolean(faults.headers || faults.body)}
      className="-mx-3 -my-2 border-b-0"
    >
      <div className="flex gap-2 *:flex-1">
        <FormRow label={t('api')}>
          <Select
            value={draft.api ?? ''}
            onChange={(api) => change({ api: api || undefined })}
            options={[
              { value: '', label: t('automatic') },
              { value: 'chat', label: t('chatApi') },
              { value: 'responses', label: t('responsesApi') },
              { value: 'messages', label: t('messagesApi') },
            ]}
          />
        </FormRow>
        <FormRow label={t('maxRequests')}>
          <NumberInput
            integer
            min={1}
            value={draft.maxRequests}
            placeholder={String(limits.modelRequests)}
            onChange={(maxRequests) => change({ maxRequests })}
          />
        </FormRow>
        <FormRow label={t('maxRetries')}>
          <NumberInput
            integer
            min={0}
            value={draft.maxRetries}
            placeholder={String(connectionDefaults.maxRetries)}
            onChange={(maxRetries) => change({ maxRetries })}
          />
        </FormRow>
        <FormRow label={t('idleSeconds')}>
          <NumberInput
            integer
            min={1}
            value={draft.idleTimeoutMs && draft.idleTimeoutMs / 1000}
            placeholder={String(usualIdleMs / 1000)}
            onChange={(seconds) => change({ idleTimeoutMs: seconds && seconds * 1000 })}
          />
        </FormRow>
      </div>
      <FormRow label={t('headers')} hint={t('headersHint')} error={faults.headers}>
        <TextArea value={draft.headers} spellCheck={false} onChange={(headers) => change({ headers })} />
      </FormRow>
      <FormRow label={t('body')} hint={t('bodyHint')} error={faults.body}>
        <TextArea
          value={draft.body}
          placeholder='{"top_p": 0.9}'
          spellCheck={false}
          onChange={(body) => change({ body })}
        />
      </FormRow>
    </Section>
  );
}
