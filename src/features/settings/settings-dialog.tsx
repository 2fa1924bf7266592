import type { ComponentType, ReactNode } from 'react';
import { Dialog } from '../../ui/overlays/dialog.tsx';
import { Tabs } from '../../ui/tabs.tsx';
import { ModelsPanel } from './connections/models-panel.tsx';
import { CredentialsPanel } from './credentials/credentials-panel.tsx';
import { GeneralPanel } from './general-panel.tsx';
import { useSettingsTab, type SettingsTab } from './open-settings.ts';
import { PricesPanel } from './prices-panel.tsx';
import { RelaysPanel } from './relays-panel.tsx';
import { t } from './top-bar-messages.ts';

interface SettingsDialogProps {
  KnowledgePanel: ComponentType | undefined;
  onClose: () => void;
}

export function SettingsDialog({ KnowledgePanel, onClose }: SettingsDialogProps): ReactNode {
  const panels: Record<SettingsTab, ComponentType | undefined> = {
    models: ModelsPanel,
    credentials: CredentialsPanel,
    knowledge: KnowledgePanel,
    relays: RelaysPanel,
    prices: PricesPanel,
    general: GeneralPanel,
  };
  const tab = useSettingsTab() ?? 'models';
  const Panel = panels[tab];
  return (
    <Dialog title={t('settings')} size="lg" onClose={onClose}>
      <Tabs
        aria-label={t('settings')}
        className="-mx-4 -mb-4 h-110 max-sm:**:[[role=tab]]:w-1/3 max-sm:**:[[role=tab]]:justify-center [&>:first-child]:px-2"
        value={tab}
        onChange={(next) => useSettingsTab.setState(next, true)}
        tabs={(Object.keys(panels) as SettingsTab[]).flatMap((value) =>
          panels[value] ? { value, label: t(value) } : [],
        )}
      >
        <div className="flex flex-1 flex-col gap-4 p-4">{Panel && <Panel />}</div>
      </Tabs>
    </Dialog>
  );
}
