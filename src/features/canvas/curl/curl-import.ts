import { credentialFor, toCurlNode, type CurlNode } from '../../../adapters/api-import/curl-node.ts';
import type { CurlOutline, Use } from '../../../adapters/api-import/curl-outline.ts';
import { originOf } from '../../../adapters/secrets/new-credential.ts';
import type { CredentialRef } from '../../../core/engine/host.ts';
import { namer, toToolName } from '../../../core/flow/edits/names.ts';
import { propertiesOf } from '../../../core/flow/json-schema.ts';
import { isTool, type PlanNode } from '../../../core/flow/plan.ts';
import type { FlowNode, Position, ToolBlock } from '../../../core/flow/types.ts';
import { own, toText } from '../../../core/json.ts';
import { literalText } from '../../../core/references/target.ts';
import { toast } from '../../../ui/overlays/toast.tsx';
import { planNodeOf } from '../../../workspace/analysis.ts';
import { commitNode } from '../../../workspace/commit.ts';
import { freeCredentialName } from '../../../workspace/settings/free-name.ts';
import { storeFoundSecret } from '../../../workspace/settings/save.ts';
import { currentSettings } from '../../../workspace/settings/store.ts';
import { viewStore } from '../../../workspace/view.ts';
import { addChatAgent, addNode, addTool } from '../edits/actions.ts';
import { obviousNeighbour } from '../edits/add-node.ts';
import { asOneStep } from '../edits/edit-canvas.ts';
import { findAgent } from '../palette/palette-drop.ts';
import { currentScene } from '../scene.ts';
import { t } from './curl-messages.ts';

/** Somewhere a pasted request can go. */
export interface Destination {
  label: string;
  role: 'tool' | 'step' | 'loose';
  put: (request: CurlNode, tool: ToolBlock) => unknown;
}

/** The likeliest first. A request that changes data is a step of an existing flow only if the user picks that. */
export function destinations(changes: boolean, position?: Position): Destination[] {
  const { plan, cards } = currentScene();
  const asTool = (label: string, agent: () => string): Destination => ({
    label,
    role: 'tool',
    put: ({ config, parameters }, tool) =>
      asOneStep(() => addTool(agent(), { kind: 'http', config, tool: { ...tool, parameters } })),
  });
  const neighbour = obviousNeighbour('http', position !== undefined);
  const from = planNodeOf(neighbour.after?.id ?? neighbour.into?.from ?? '')?.node;
  const step: Destination = {
    label: from ? t('after', { name: from.name }) : t('step'),
    role: 'step',
    put: ({ config, samples }) => addNode({ kind: 'http', config, inputs: samples }, { position, ...neighbour }),
  };
  if (cards.size === 0) return [step, asTool(t('newAgent'), addChatAgent)];
  const loose: Destination = {
    label: t('loose'),
    role: 'loose',
    put: ({ config, samples }, { name, description }) =>
      addNode(
        { kind: 'http', config, inputs: samples, tool: { name, description, ...(changes && { approval: true }) } },
        { position, loose: true },
      ),
  };
  const nearest = findAgent(viewStore.getState().selection.at(-1), position);
  const tools = plan.nodes
    .filter(({ kind }) => kind?.uses === 'tools')
    .sort((a, b) => Number(b.node.id === nearest) - Number(a.node.id === nearest))
    .map(({ node }) => asTool(t('toolOf', { name: node.name }), () => node.id));
  return [...tools, ...(!from ? [loose] : changes ? [loose, step] : [step, loose])];
}

/** An HTTP node whose request is replaced. */
export function destinationIn(planNode: PlanNode): Destination {
  const called = isTool(planNode);
  const onlyTool = called && !planNode.step;
  const put: Destination['put'] = ({ config, parameters, samples }, named) => {
    const node = planNodeOf(planNode.node.id)?.node;
    if (!node) return;
    const asked = propertiesOf(parameters);
    const earlier = propertiesOf(node.tool?.parameters);
    // What the user wrote for a parameter or wired to an input stays.
    const properties = Object.fromEntries(Object.keys(asked).map((name) => [name, own(earlier, name) ?? asked[name]!]));
    const kept = Object.entries(node.inputs).filter(
      ([name, value]) => !Object.hasOwn(asked, name) || (!onlyTool && toText(value).includes('{{')),
    );
    const { acceptAnyStatus } = node.config;
    const changed: FlowNode = {
      ...node,
      config: { ...config, ...(acceptAnyStatus && { acceptAnyStatus }) },
      inputs: { ...(!onlyTool && samples), ...Object.fromEntries(kept) },
    };
    if (called) {
      const description = node.tool?.description || named.description;
      changed.tool = { ...named, ...node.tool, description, parameters: { ...parameters, properties } };
      if (onlyTool) changed.tool.approval = named.approval;
    }
    commitNode(changed);
  };
  return { label: planNode.node.name, role: onlyTool ? 'tool' : planNode.step ? 'step' : 'loose', put };
}

/** What the user agreed to. `uses` and `entered` are by the index of the value. */
export interface Agreed {
  uses: Use[];
  /** The secrets that were typed for values which the command lacked. */
  entered: string[];
  destination: Destination;
  approval: boolean;
}

/** Stores the credentials, and then makes or changes the node. */
export async function importCurl(outline: CurlOutline, agreed: Agreed): Promise<void> {
  const { uses, entered, destination, approval } = agreed;
  const origin = originOf(outline.request.url);
  const credentials = new Map<number, CredentialRef>();
  const lacking: number[] = [];
  for (const [index, { missing, sample }] of outline.values.entries()) {
    if (uses[index] !== 'credential') continue;
    const credential = credentialFor(outline, index);
    const value = missing ? entered[index]?.trim() : toText(sample);
    if (!value) lacking.push(index);
    credentials.set(index, value ? await storeFoundSecret({ credential, value, origin }) : credential);
  }
  const stored = (await currentSettings()).credentials;
  const distinct = namer([], '_');
  const unset = lacking.flatMap((index) => {
    const wanted = credentials.get(index)!;
    const name = freeCredentialName({ ...wanted, name: distinct(wanted.name) }, origin, stored);
    credentials.set(index, { ...wanted, name });
    return stored.some((other) => other.name === name && other.secret) ? [] : name;
  });
  const request = toCurlNode(outline, uses, credentials);
  destination.put(request, { ...toolIdentity(request), ...(approval && { approval }) });
  if (unset.length > 0) toast(t('needsValue', { names: unset.join(', ') }), { tone: 'warning', durationMs: 15_000 });
}

/** A name and description from the method and the path. The model reads them, so they leave out credentials. */
function toolIdentity({ config }: CurlNode): ToolBlock {
  const method = toText(config.method);
  const address = toText(config.url)
    .replace(/^\w+:\/\/|\?.*/gs, '')
    .replace(/\{\{(inputs\.)?(.*?)\}\}/g, (_all, input: string, name: string) => (input ? `{${name}}` : '…'));
  const words = address.split('/').filter((part, index) => index > 0 && /^[a-z][a-z._-]*$/i.test(part));
  const name = toToolName(`${method} ${words.slice(-2).join(' ')}`.toLowerCase());
  return { name, description: literalText(`${method} ${address}`) };
}
