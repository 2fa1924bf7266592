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

interface SecretGuard {
  /** The config being typed, while it holds a secret. */
  held: JsonObject | undefined;
  change: (node: FlowNode, burst?: string) => void;
  /** Ends the typing: the secret goes into a credential, and the rest into the flow. */
  release: () => void;
}

/** Keeps a secret that is typed into a node out of the flow, and so out of autosave and undo. */
export function useSecretGuard(nodeId: string, guarded: boolean): SecretGuard {
  const [held, setHeld] = useState<JsonObject>();
  const waiting = useRef<JsonObject>(undefined);

  function change(node: FlowNode, burst?: string): void {
    const found = guarded ? findSecret(node.config) : undefined;
    const isNew = found && found.value !== findSecret(planNodeOf(nodeId)?.node.config ?? {})?.value;
    waiting.current = isNew ? node.config : undefined;
    setHeld(waiting.current);
    if (!isNew) commitNode(node, burst);
  }

  function release(): void {
    const config = waiting.current;
    waiting.current = undefined;
    if (config) attempt(() => moveSecret(nodeId, config).finally(() => setHeld(waiting.current)));
  }

  return { held, change, release };
}

async function moveSecret(nodeId: string, typed: JsonObject): Promise<void> {
  const flowId = currentFlow().id;
  const save = (config: JsonObject): void => {
    const node = currentFlow().id === flowId && planNodeOf(nodeId)?.node;
    if (node) commitNode({ ...node, config });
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
