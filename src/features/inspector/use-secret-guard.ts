import { useRef, useState } from 'react';
import { findSecret } from '../../adapters/http/secrets.ts';
import type { FlowNode } from '../../core/flow/types.ts';
import { isObject, toText, type JsonObject } from '../../core/json.ts';
import { confirm } from '../../ui/prompts.tsx';
import { toast } from '../../ui/toast.tsx';
import { planNodeOf } from '../editor/analysis.ts';
import { currentFlow } from '../editor/document.ts';
import { attempt } from '../editor/report.ts';
import { storeFoundSecret } from '../settings/store-found-secret.ts';
import { commitNode } from './commit.ts';
import { t } from './messages.ts';
import { rebase } from './rebase.ts';

interface SecretGuard {
  /** The config being typed, while it holds a secret. */
  held: JsonObject | undefined;
  /** The node as it is now, with any config that is held. Unset once it is gone, or another flow is open. */
  latest: () => FlowNode | undefined;
  change: (node: FlowNode, burst?: string) => void;
  /** Ends the typing: the secret goes into a credential, and the rest into the flow. */
  release: () => void;
}

/** Keeps a secret that is typed into a node out of the flow, and so out of autosave and undo. */
export function useSecretGuard(nodeId: string, guarded: boolean): SecretGuard {
  const [held, setHeld] = useState<JsonObject>();
  const waiting = useRef<JsonObject>(undefined);
  const [flowId] = useState(() => currentFlow().id);
  const stored = (): FlowNode | undefined => (currentFlow().id === flowId ? planNodeOf(nodeId)?.node : undefined);

  function latest(): FlowNode | undefined {
    const node = stored();
    return node && waiting.current ? { ...node, config: waiting.current } : node;
  }

  function change(node: FlowNode, burst?: string): void {
    const found = guarded ? findSecret(node.config) : undefined;
    const isNew = found && found.value !== findSecret(stored()?.config ?? {})?.value;
    waiting.current = isNew ? node.config : undefined;
    setHeld(waiting.current);
    if (!isNew) commitNode(node, burst);
  }

  function release(): void {
    const config = waiting.current;
    waiting.current = undefined;
    if (config) attempt(() => moveSecret(stored, config).finally(() => setHeld(waiting.current)));
  }

  return { held, latest, change, release };
}

async function moveSecret(stored: () => FlowNode | undefined, typed: JsonObject): Promise<void> {
  // The user edits on while the secret is being stored, and while the offer to take it back stands.
  let base = stored()?.config ?? {};
  const save = (config: JsonObject): void => {
    const node = stored();
    if (node) commitNode({ ...node, config: rebase(base, config, node.config) });
    base = config;
  };
  const found = findSecret(typed)!;
  let config: JsonObject = found.config;
  const others: string[] = [];
  for (let next = findSecret(config); next; next = findSecret(config)) {
    others.push(next.credential.key ?? next.credential.type);
    config = next.config;
  }
  const earlier = typed.credential;
  const replace = isObject(earlier) && {
    title: t('replaceCredential', { name: toText(earlier.name) }),
    message: t('oneCredential'),
  };
  if (replace && !(await confirm({ ...replace, confirmLabel: t('replace') })))
    return save({ ...config, credential: earlier });
  const credential = await storeFoundSecret(found);
  save({ ...config, credential });
  const action = { label: t('notSecret'), onSelect: () => save(typed) };
  toast(t('secretMoved', { name: credential.name }), { tone: 'success', action, durationMs: 10_000 });
  if (others.length > 0)
    toast(t('secretsDropped', { names: others.join(', ') }), { tone: 'warning', durationMs: 15_000 });
}
