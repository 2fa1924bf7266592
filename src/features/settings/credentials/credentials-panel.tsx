import { KeyRound, LogIn, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { credentialsOf } from '../../../nodes/resources.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { EmptyState } from '../../../ui/empty-state.tsx';
import { attempt } from '../../../workspace/notices.ts';
import { settingsStore } from '../../../workspace/settings/store.ts';
import { Intro, Item, ItemList } from '../item-list.tsx';
import { t } from '../messages.ts';
import { editCredential } from '../open-settings.ts';
import { EditAndDelete, SecretBadge } from '../secret-items.tsx';

export function CredentialsPanel(): ReactNode {
  const credentials = useStore(settingsStore, (settings) => settings.credentials);
  const signIns = useStore(settingsStore, (settings) => settings.signIns);
  return (
    <>
      <Intro
        action={
          <Button variant="primary" icon={Plus} onClick={() => void editCredential({ name: '', type: 'bearer' })}>
            {t('addCredential')}
          </Button>
        }
      >
        {t('credentialsIntro')}
      </Intro>
      {credentials.length + signIns.length === 0 && (
        <EmptyState icon={KeyRound} title={t('noCredentials')} className="flex-1" />
      )}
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
              onEdit={() => editCredential(item)}
              usedIn={(node) => credentialsOf(node).includes(item.name)}
            />
          </Item>
        ))}
        {signIns.map(({ address }) => (
          <Item key={address} icon={LogIn} name={address} detail={t('signedIn')}>
            <Button
              size="sm"
              onClick={() =>
                attempt(async () => (await import('../../../workspace/settings/sign-ins.ts')).signOut(address))
              }
            >
              {t('signOut')}
            </Button>
          </Item>
        ))}
      </ItemList>
    </>
  );
}
