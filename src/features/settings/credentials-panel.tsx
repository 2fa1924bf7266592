import { KeyRound, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { isObject } from '../../core/json.ts';
import { Button } from '../../ui/button.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { openOverlay } from '../editor/overlays.tsx';
import { CredentialDialog } from './credential-dialog.tsx';
import { Intro, Item, ItemList } from './item-list.tsx';
import { t } from './messages.ts';
import { EditAndDelete, SecretBadge } from './secret-items.tsx';
import { useSettings, type SavedCredential } from './store.ts';

function edit(earlier?: SavedCredential): Promise<unknown> {
  const initial = earlier ?? { name: '', type: 'bearer' as const, origins: [] };
  return openOverlay(async () => CredentialDialog, { initial, earlier });
}

export function CredentialsPanel(): ReactNode {
  const credentials = useSettings((settings) => settings.credentials);
  return (
    <>
      <Intro
        action={
          <Button variant="primary" icon={Plus} onClick={() => void edit()}>
            {t('addCredential')}
          </Button>
        }
      >
        {t('credentialsIntro')}
      </Intro>
      {credentials.length === 0 && <EmptyState icon={KeyRound} title={t('noCredentials')} className="flex-1" />}
      <ItemList>
        {credentials.map((item) => (
          <Item
            key={item.name}
            icon={KeyRound}
            name={item.name}
            detail={`${t(item.type)} · ${item.origins.join(', ') || t('nowhere')}`}
            badges={<SecretBadge item={item} />}
          >
            <EditAndDelete
              item={item}
              onEdit={() => edit(item)}
              usedIn={({ credential }) => isObject(credential) && credential.name === item.name}
            />
          </Item>
        ))}
      </ItemList>
    </>
  );
}
