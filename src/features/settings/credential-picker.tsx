import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { credentialName, originOf } from '../../adapters/secrets/new-credential.ts';
import type { CredentialRef } from '../../core/engine/host.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { Select } from '../../ui/select.tsx';
import { openOverlay } from '../editor/overlays.tsx';
import { freeName } from './free-name.ts';
import { t } from './pickers-messages.ts';
import { useSettings, type SavedCredential } from './store.ts';

const addNew = ' new';

interface CredentialPickerProps {
  value: CredentialRef | undefined;
  /** The node's URL as written. */
  url: string;
  onChange: (value: CredentialRef | undefined) => void;
}

export function CredentialPicker({ value, url, onChange }: CredentialPickerProps): ReactNode {
  const { credentials, loaded } = useSettings();
  const origin = originOf(url.trim());
  const stored = credentials.find(({ name }) => name === value?.name);
  const pick = (ref?: CredentialRef): void =>
    onChange(ref && { name: ref.name, type: ref.type, ...(ref.key && { key: ref.key }) });

  async function edit(ref: CredentialRef, earlier?: SavedCredential, allow = !earlier): Promise<void> {
    const origins = [...new Set([...(earlier?.origins ?? []), ...(allow && origin ? [origin] : [])])];
    const saved = await openOverlay(async () => (await import('./credential-dialog.tsx')).CredentialDialog, {
      initial: { ...ref, type: ref.type ?? 'bearer', origins },
      earlier,
    });
    if (saved) pick(saved);
  }

  function choose(choice: string): void {
    if (choice === addNew) void edit({ name: freeName(credentialName(origin), credentials, '_'), type: 'bearer' });
    else pick(credentials.find(({ name }) => name === choice));
  }

  function status(ref: CredentialRef): ReactNode {
    const { name } = ref;
    const origins = stored?.secret?.origins;
    if (origins && (origin ? origins.includes(origin) : origins.length > 0))
      return <p className="text-sm wrap-anywhere text-faint">{t('sentOnlyTo', { origins: origins.join(', ') })}</p>;
    const action = (
      <Button size="sm" onClick={() => void edit(ref, stored, true)}>
        {t(origins ? 'allow' : 'add')}
      </Button>
    );
    return (
      <Notice tone="warning" action={action}>
        {!origins ? t('noCredential', { name }) : origin ? t('notAllowed', { name, origin }) : t('nowhere', { name })}
      </Notice>
    );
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
            { value: addNew, label: t('addCredential') },
          ]}
        />
        {value && stored && (
          <IconButton icon={Pencil} label={t('editCredential')} onClick={() => void edit(value, stored)} />
        )}
      </div>
      {value && loaded && status(value)}
    </div>
  );
}
