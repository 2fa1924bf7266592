import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { CredentialRef } from '../../../core/engine/host.ts';
import { linesOf } from '../../../core/text.ts';
import { FormRow } from '../../../ui/controls/form-row.tsx';
import { Select } from '../../../ui/controls/select.tsx';
import { TextArea } from '../../../ui/controls/text-area.tsx';
import { TextInput } from '../../../ui/controls/text-input.tsx';
import { toast } from '../../../ui/overlays/toast.tsx';
import { sentAlike } from '../../../workspace/settings/credential-uses.ts';
import { updateCredentialInDrafts } from '../../../workspace/settings/flows-using.ts';
import { typedOrigin } from '../../../workspace/settings/origins.ts';
import { saveSetting } from '../../../workspace/settings/save.ts';
import { settingsStore, type SavedCredential } from '../../../workspace/settings/store.ts';
import { FormDialog, SecretInput, TabOnly } from '../form.tsx';
import { t } from '../messages.ts';

const types = ['bearer', 'basic', 'header', 'query'] as const;

interface CredentialDialogProps {
  initial: CredentialRef & { origins: string[] };
  earlier?: SavedCredential;
  /** It is asked for by `{{credentials.NAME}}`, which settles its name and how it is sent. */
  placed?: boolean;
  onClose: (saved?: CredentialRef) => void;
}

interface Draft extends Required<CredentialRef> {
  user: string;
  value: string;
  origins: string;
  tabOnly: boolean;
}

/** A box left empty keeps what is saved, and a user and a password each have their own. */
function secretOf({ type, user, value }: Draft, saved: SavedCredential | undefined): string | undefined {
  const kept = saved?.secret?.value;
  if (type !== 'basic') return value.trim() || kept;
  if (!user && !value) return kept;
  const [keptUser = '', ...keptPassword] = kept && saved.type === 'basic' ? kept.split(':') : [];
  return `${user || keptUser}:${value || keptPassword.join(':')}`;
}

export function CredentialDialog({ initial, earlier, placed, onClose }: CredentialDialogProps): ReactNode {
  const credentials = useStore(settingsStore, (settings) => settings.credentials);
  const [submitted, setSubmitted] = useState(false);
  // Only what is typed is held here, so that the rest follows a change made in another tab.
  const [edits, setEdits] = useState<Partial<Draft>>({});
  const saved = earlier && credentials.find((each) => each.name === earlier.name);
  const added = initial.origins.filter((origin) => !earlier?.origins.includes(origin));
  const draft: Draft = {
    name: initial.name,
    type: initial.type,
    key: initial.key ?? '',
    user: '',
    value: '',
    origins: [...(saved?.origins ?? []), ...added].join('\n'),
    tabOnly: saved?.secret?.tabOnly ?? false,
    ...edits,
  };
  const field = <Key extends keyof Draft>(key: Key): { value: Draft[Key]; onChange: (value: Draft[Key]) => void } => ({
    value: draft[key],
    onChange: (value) => setEdits((current) => ({ ...current, [key]: value })),
  });

  const { type, tabOnly } = draft;
  const name = draft.name.trim();
  const keyed = type === 'header' || type === 'query';
  const value = secretOf(draft, saved);
  const origins = linesOf(draft.origins).map(typedOrigin);
  const taken = !earlier && credentials.some((other) => other.name === name);
  const faults = {
    name: !name ? t('required') : taken && t('nameTaken'),
    key: keyed && !draft.key.trim() && t('required'),
    value: !value && t('required'),
    origins: (origins.length === 0 || origins.includes(undefined)) && t('badOrigin'),
  };
  const shown: Partial<typeof faults> = submitted ? faults : {};
  const placeholder = saved?.secret && t('savedSecret');

  async function save(): Promise<void> {
    setSubmitted(true);
    if (Object.values(faults).some(Boolean)) return;
    const ref = { name, type, ...(keyed && { key: draft.key.trim() }) };
    const allowed = [...new Set(origins as string[])];
    await saveSetting({ ...ref, kind: 'credential', origins: allowed }, { value: value!, origins: allowed, tabOnly });
    if (saved && (!sentAlike(saved, ref) || saved.key !== ref.key)) {
      const flows = (await updateCredentialInDrafts(ref)).join(', ');
      if (flows) toast(t('publishedKeepWay', { flows }), { tone: 'warning', durationMs: 30_000 });
    }
    onClose(ref);
  }

  return (
    <FormDialog title={t(earlier ? 'editCredential' : 'newCredential')} onClose={onClose} onSave={save}>
      <FormRow label={t('name')} hint={t('nameIsFixed')} error={shown.name}>
        <TextInput {...field('name')} disabled={Boolean(earlier) || placed} />
      </FormRow>
      <div hidden={placed} className="flex gap-2 *:flex-1">
        <FormRow label={t('type')} hint={earlier && earlier.type !== type && t('nodesFollow')}>
          <Select {...field('type')} options={types.map((each) => ({ value: each, label: t(each) }))} />
        </FormRow>
        {keyed && (
          <FormRow label={t(`${type}Name`)} error={shown.key}>
            <TextInput {...field('key')} placeholder={type === 'header' ? 'X-API-Key' : 'api_key'} />
          </FormRow>
        )}
      </div>
      <div className="flex gap-2 *:flex-1">
        {type === 'basic' && (
          <FormRow label={t('user')}>
            <TextInput {...field('user')} placeholder={placeholder} />
          </FormRow>
        )}
        <FormRow label={t(type === 'basic' ? 'password' : 'value')} error={shown.value}>
          <SecretInput {...field('value')} placeholder={placeholder} />
        </FormRow>
      </div>
      <TabOnly checked={tabOnly} onChange={field('tabOnly').onChange} />
      <FormRow label={t('origins')} hint={t('originsHint')} error={shown.origins}>
        <TextArea {...field('origins')} placeholder="https://api.example.com" spellCheck={false} />
      </FormRow>
    </FormDialog>
  );
}
