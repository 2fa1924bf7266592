import { KeyRound } from 'lucide-react';
import { useDeferredValue, useMemo, type ReactNode } from 'react';
import type { NewCredential } from '../../adapters/secrets/new-credential.ts';
import { findSuspects, masked, type Suspect } from '../../adapters/secrets/suspects.ts';
import type { FlowNode } from '../../core/flow/types.ts';
import { toText } from '../../core/json.ts';
import { kinds } from '../../nodes/kinds.ts';
import { credentialsOf } from '../../nodes/resources.ts';
import type { Control } from '../../nodes/settings.ts';
import { Button } from '../../ui/controls/button.tsx';
import { toast } from '../../ui/overlays/toast.tsx';
import { planNodeOf } from '../../workspace/analysis.ts';
import { currentFlow } from '../../workspace/document.ts';
import { attempt } from '../../workspace/notices.ts';
import { storeFoundSecret } from '../../workspace/settings/save.ts';
import { storedSecrets } from '../../workspace/settings/stored-secrets.ts';
import { CredentialStatus } from '../settings/index.ts';
import { t } from './messages.ts';
import { credentialFor, withReplacements } from './request-secrets.ts';

interface SettingSecretsProps {
  node: FlowNode;
  control: Control;
  /** Replaces the node in the open flow. */
  onChange: (node: FlowNode) => void;
}

/** Under a setting of a request: an offer for each value that looks secret, and the state of each credential in it. */
export function SettingSecrets({ node: latest, control, onChange }: SettingSecretsProps): ReactNode {
  const node = useDeferredValue(latest);
  const isRequest = kinds.get(node.kind)?.resources?.url !== undefined;
  const key = 'key' in control && isRequest && control.type !== 'credential' && control.key;
  const setting = key ? node.config[key] : undefined;
  const part = useMemo(() => (key && setting !== undefined ? { [key]: setting } : {}), [key, setting]);
  const suspects = useMemo(() => findSuspects({ config: part }, storedSecrets()), [part]);
  const placed = useMemo(() => credentialsOf({ kind: node.kind, config: part }), [node.kind, part]);
  return (
    <>
      {[...new Map(suspects.map((suspect) => [suspect.value, suspect])).values()].map((suspect, index) => {
        const wanted = credentialFor(node, suspect);
        return (
          wanted && <Offer key={index} suspect={suspect} onAccept={() => makeCredential(node.id, wanted, onChange)} />
        );
      })}
      {placed.map((name) => (
        <div key={name} className="-mt-2 empty:hidden">
          <CredentialStatus credential={{ name }} url={toText(node.config.url)} />
        </div>
      ))}
    </>
  );
}

function Offer({ suspect, onAccept }: { suspect: Suspect; onAccept: () => Promise<void> }): ReactNode {
  const { label, value, strong } = suspect;
  const name = label || masked(value);
  return (
    <div
      role="group"
      aria-label={name}
      className="-mt-2 flex items-center gap-2 rounded-lg bg-subtle py-1.5 pr-1.5 pl-2"
    >
      <KeyRound className={strong ? 'text-warning' : 'text-muted'} />
      <span className="min-w-0 flex-1 text-sm wrap-anywhere text-muted">
        {strong ? t('looksSecret', { name }) : t('maybeSecret', { name })}
      </span>
      <Button size="sm" onClick={() => attempt(onAccept)}>
        {t('makeCredential')}
      </Button>
    </div>
  );
}

async function makeCredential(
  nodeId: string,
  wanted: NewCredential,
  onChange: (node: FlowNode) => void,
): Promise<void> {
  const flowId = currentFlow().id;
  const { name } = await storeFoundSecret(wanted);
  // The user may have typed on meanwhile, so the places are found again.
  const node: FlowNode | undefined = currentFlow().id === flowId ? planNodeOf(nodeId)?.node : undefined;
  if (!node) return;
  const places = findSuspects({ config: node.config }, storedSecrets()).filter(
    (suspect) =>
      suspect.value === wanted.value &&
      (suspect.strong || suspect.label || !suspect.stored) &&
      credentialFor(node, suspect),
  );
  onChange(withReplacements(node, new Map(places.map((suspect) => [suspect, { credential: name }]))));
  toast(t('madeCredential', { name }), { tone: 'success' });
}
