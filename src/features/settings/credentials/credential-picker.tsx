import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { credentialName, originOf } from '../../../adapters/secrets/new-credential.ts';
import type { CredentialRef } from '../../../core/engine/host.ts';
import { IconButton, Button } from '../../../ui/controls/button.tsx';
import { Select } from '../../../ui/controls/select.tsx';
import { Notice } from '../../../ui/notice.tsx';
import { freeName } from '../../../workspace/settings/free-name.ts';
import { settingsStore } from '../../../workspace/settings/store.ts';
import { t } from '../messages.ts';
import { editCredential } from '../open-settings.ts';

const addNew = ' new';

interface CredentialPickerProps {
  value: CredentialRef | undefined;
  /** The node's URL as written. */
  url: string;
  onChange: (value: CredentialRef | undefined) => void;
}

export function CredentialPicker({ value, url, onChange }: CredentialPickerProps): ReactNode {
  const credentials = useStore(settingsStore, (settings) => settings.credentials);
  const stored = credentials.find(({ name }) => name === value?.name);
  const pick = (ref?: CredentialRef): void =>
    onChange(ref && { name: ref.name, type: ref.type, ...(ref.key && { key: ref.key }) });

  function choose(choice: string): void {
    if (choice !== addNew) return pick(credentials.find(({ name }) => name === choice));
    const origin = originOf(url.trim());
    const name = freeName(credentialName(origin), credentials, '_');
    void editCredential({ name, type: 'bearer' }, origin).then((saved) => saved && pick(saved));
  }

  return (
    <div className="flex flex-col gap-1.5">
      <div className="flex gap-1">
        <Select
          aria-label={t('credential')}
          className="flex-1"
          value={value?.name}
          placeholder={value && t('missing', { name: value.name })}
          onChange={choose}
          options={[
            { value: '', label: t('none') },
            ...credentials.map(({ name }) => ({ value: name, label: name })),
            { value: addNew, label: t('newCredentialOption') },
          ]}
        />
        {stored && <IconButton icon={Pencil} label={t('editCredential')} onClick={() => void editCredential(stored)} />}
      </div>
      {value && <CredentialStatus credential={value} url={url} onSaved={stored ? undefined : pick} />}
    </div>
  );
}

interface CredentialStatusProps {
  /** Without a `type` if it is placed in the node's text. */
  credential: Pick<CredentialRef, 'name'> & Partial<CredentialRef>;
  /** The node's URL as written. */
  url: string;
  onSaved?: (saved: CredentialRef) => void;
}

/** Says where a node's credential may go, or what it still lacks. */
export function CredentialStatus({ credential, url, onSaved }: CredentialStatusProps): ReactNode {
  const { credentials, loaded } = useStore(settingsStore);
  const { name } = credential;
  const origin = originOf(url.trim());
  const origins = credentials.find((each) => each.name === name)?.secret?.origins;
  if (!loaded) return null;
  if (origins && (origin ? origins.includes(origin) : origins.length > 0))
    return (
      credential.type && (
        <p className="text-sm wrap-anywhere text-faint">{t('sentOnlyTo', { origins: origins.join(', ') })}</p>
      )
    );
  const action = (
    <Button
      size="sm"
      onClick={() => void editCredential(credential, origin).then((saved) => saved && onSaved?.(saved))}
    >
      {t(origins ? 'allow' : 'addIt')}
    </Button>
  );
  return (
    <Notice tone="warning" action={action}>
      {!origins
        ? t('noCredential', { name })
        : origin
          ? t('notAllowed', { name, origin })
          : t('notAllowedAnywhere', { name })}
    </Notice>
  );
}
