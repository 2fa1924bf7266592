import { Bot, Check, Cpu, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { nodeResources } from '../../../nodes/resources.ts';
import { Badge } from '../../../ui/badge.tsx';
import { Button } from '../../../ui/controls/button.tsx';
import { attempt } from '../../../workspace/notices.ts';
import { setDefaultConnection } from '../../../workspace/settings/save.ts';
import { findConnection, settingsStore, type SavedConnection } from '../../../workspace/settings/store.ts';
import { openOverlay } from '../../editor/index.ts';
import { Intro, Item, ItemList } from '../item-list.tsx';
import { t } from '../messages.ts';
import { connectModel } from '../open-settings.ts';
import { EditAndDelete, SecretBadge } from '../secret-items.tsx';
import { t as bar } from '../top-bar-messages.ts';

function edit(earlier: SavedConnection): Promise<unknown> {
  return openOverlay(async () => (await import('./connection-dialog.tsx')).ConnectionDialog, { earlier });
}

export function ModelsPanel(): ReactNode {
  const { connections, defaultConnection } = useStore(settingsStore);
  const heir = connections.find((other) => other !== defaultConnection)?.name ?? bar('demo');
  const defaultMark = (connection?: SavedConnection): ReactNode =>
    connection === defaultConnection ? (
      <span className="mr-1">
        <Badge tone="accent" icon={Check}>
          {t('default')}
        </Badge>
      </span>
    ) : (
      <Button size="sm" variant="ghost" onClick={() => attempt(() => setDefaultConnection(connection?.name ?? ''))}>
        {t('makeDefault')}
      </Button>
    );
  return (
    <>
      <Intro
        action={
          <Button variant="primary" icon={Plus} onClick={() => void connectModel()}>
            {t('addConnection')}
          </Button>
        }
      >
        {t('modelsIntro')}
      </Intro>
      <ItemList>
        {connections.map((item) => (
          <Item
            key={item.name}
            icon={Cpu}
            name={item.name}
            detail={[item.model, item.baseURL].filter(Boolean).join(' · ')}
            badges={<SecretBadge item={item} />}
          >
            {defaultMark(item)}
            <EditAndDelete
              item={item}
              onEdit={() => edit(item)}
              usedIn={(node) => findConnection(connections, nodeResources(node).connection ?? '') === item}
              consequence={item === defaultConnection ? t('becomesDefault', { name: heir }) : undefined}
            />
          </Item>
        ))}
        <Item icon={Bot} name={bar('demo')} detail={t('demoDetail')}>
          {defaultMark()}
        </Item>
      </ItemList>
    </>
  );
}
