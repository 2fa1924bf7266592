import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { originOf } from '../../../adapters/secrets/new-credential.ts';
import type { CredentialRef } from '../../../core/engine/host.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { Notice } from '../../../ui/notice.tsx';
import { settingsStore } from '../../../workspace/settings/store.ts';
import { editCredential } from '../open-settings.ts';
import { t } from '../pickers-messages.ts';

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
      {t(origins ? 'allow' : 'add')}
    </Button>
  );
  return (
    <Notice tone="warning" action={action}>
      {!origins ? t('noCredential', { name }) : origin ? t('notAllowed', { name, origin }) : t('nowhere', { name })}
    </Notice>
  );
}
