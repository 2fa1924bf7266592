import { BookOpen, Cpu, Database, Globe, KeyRound, Plug, TriangleAlert, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { Dialog } from '../../ui/overlays/dialog.tsx';
import { t } from './messages.ts';

export type Entry = { name: string; detail?: string; risky?: boolean };

const icons = {
  hosts: Globe,
  localServers: Plug,
  connections: Cpu,
  credentials: KeyRound,
  subflows: Workflow,
  knowledge: BookOpen,
  state: Database,
};

export type Findings = Record<keyof typeof icons, Entry[]>;

interface TrustDialogProps {
  names: string[];
  findings: Findings;
  /** It came in an app link, not into the editor. */
  isApp?: boolean;
  onClose: (trusted: boolean) => void;
}

export function TrustDialog({ names, findings, isApp, onClose }: TrustDialogProps): ReactNode {
  const shown = { ...findings, hosts: findings.hosts.length > 0 ? findings.hosts : [{ name: t('noHosts') }] };
  const groups = (Object.keys(icons) as (keyof Findings)[]).filter((group) => shown[group].length > 0);
  return (
    <Dialog
      title={t('title')}
      onClose={() => onClose(false)}
      confirm={{ children: t('trust'), onClick: () => onClose(true) }}
    >
      <p className="wrap-anywhere text-muted">
        {t(isApp ? 'appIntro' : 'intro', { flows: names.map((name) => t('quoted', { name })).join(', ') })}
      </p>
      {groups.map((group) => (
        <section key={group} className="flex flex-col gap-1">
          <h3 className="text-sm font-medium text-muted">{t(group)}</h3>
          <ul aria-label={t(group)} className="divide-y rounded-lg border">
            {shown[group].map(({ name, detail, risky }: Entry, index) => {
              const Icon = risky ? TriangleAlert : icons[group];
              return (
                <li key={index} className={`flex items-center gap-2 px-2.5 py-1.5 ${risky ? 'text-warning' : ''}`}>
                  <Icon className={risky ? '' : 'text-muted'} />
                  <span className="min-w-0 grow font-medium wrap-anywhere">{name}</span>
                  <span className="text-right text-sm wrap-anywhere text-faint">{detail}</span>
                </li>
              );
            })}
          </ul>
        </section>
      ))}
    </Dialog>
  );
}
