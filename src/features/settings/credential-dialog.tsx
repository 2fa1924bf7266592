import { useId, useState, type ReactNode } from 'react';
import type { CredentialRef } from '../../core/engine/host.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { FormRow } from '../../ui/form-row.tsx';
import { Select } from '../../ui/select.tsx';
import { TextArea } from '../../ui/text-area.tsx';
import { TextInput } from '../../ui/text-input.tsx';
import { typedOrigin } from './connection.ts';
import { Form, linesOf, SecretInput, TabOnly } from './form.tsx';
import { t } from './messages.ts';
import { saveSetting } from './save.ts';
import { useSettings, type SavedCredential } from './store.ts';

const types = ['bearer', 'basic', 'header', 'query'] as const;

interface CredentialDialogProps {
  initial: CredentialRef & { origins: string[] };
  earlier?: SavedCredential;
  onClose: (saved?: CredentialRef) => void;
}

export function CredentialDialog({ initial, earlier, onClose }: CredentialDialogProps): ReactNode {
  const formId = useId();
  const credentials = useSettings((settings) => settings.credentials);
  const [submitted, setSubmitted] = useState(false);
  const [draft, setDraft] = useState({
    name: initial.name,
    type: initial.type,
    key: initial.key ?? '',
    user: '',
    value: '',
    origins: initial.origins.join('\n'),
    tabOnly: earlier?.secret?.tabOnly ?? false,
  });
  const field = <Key extends keyof typeof draft>(
    key: Key,
  ): { value: (typeof draft)[Key]; onChange: (value: (typeof draft)[Key]) => void } => ({
    value: draft[key],
    onChange: (value) => setDraft((current) => ({ ...current, [key]: value })),
  });

  const { type, tabOnly } = draft;
  const name = draft.name.trim();
  const keyed = type === 'header' || type === 'query';
  const typed = type === 'basic' ? (draft.user || draft.value) && `${draft.user}:${draft.value}` : draft.value.trim();
  const value = typed || earlier?.secret?.value;
  const origins = linesOf(draft.origins).map(typedOrigin);
  const taken = !earlier && credentials.some((other) => other.name === name);
  const faults = {
    name: !name ? t('required') : taken && t('nameTaken'),
    key: keyed && !draft.key.trim() && t('required'),
    value: !value && t('required'),
    origins: (origins.length === 0 || origins.includes(undefined)) && t('badOrigin'),
  };
  const shown: Partial<typeof faults> = submitted ? faults : {};
  const placeholder = earlier?.secret && t('savedSecret');

  async function save(): Promise<void> {
    setSubmitted(true);
    if (Object.values(faults).some(Boolean)) return;
    const ref = { name, type, ...(keyed && { key: draft.key.trim() }) };
    const allowed = [...new Set(origins as string[])];
    await saveSetting({ ...ref, kind: 'credential', origins: allowed }, { value: value!, origins: allowed, tabOnly });
    onClose(ref);
  }

  return (
    <Dialog
      title={t(earlier ? 'editCredential' : 'newCredential')}
      onClose={() => onClose()}
      footer={
        <>
          <Button onClick={() => onClose()}>{t('cancel')}</Button>
          <Button variant="primary" type="submit" form={formId}>
            {t('save')}
          </Button>
        </>
      }
    >
      <Form id={formId} onSubmit={save}>
        <FormRow label={t('name')} hint={t('nameIsFixed')} error={shown.name}>
          <TextInput {...field('name')} disabled={Boolean(earlier)} />
        </FormRow>
        <div className="flex gap-2 *:flex-1">
          <FormRow label={t('type')} hint={earlier && earlier.type !== type && t('typeIsOnNode')}>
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
      </Form>
    </Dialog>
  );
}
