import { createElement } from 'react';
import { refuseUse } from '../../../core/flow/edits/connect.ts';
import { offeredPorts } from '../../../core/flow/edits/ports.ts';
import { reachableFrom } from '../../../core/flow/graph.ts';
import { isGroup } from '../../../core/flow/groups.ts';
import type { PlanNode } from '../../../core/flow/plan.ts';
import { isCallable } from '../../../core/flow/problems/calls.ts';
import type { Edge, Flow } from '../../../core/flow/types.ts';
import { literalText } from '../../../core/references/target.ts';
import { KindIcon } from '../../../nodes/kind-icon.tsx';
import { callOf, subflowKinds } from '../../../nodes/starters.ts';
import { portLabel } from '../../../nodes/views.ts';
import type { PickerItem } from '../../../ui/overlays/picker.tsx';
import { choose } from '../../../ui/overlays/prompts.tsx';
import { changesData, openNode, planNodeOf } from '../../../workspace/analysis.ts';
import { takesCalls } from '../../../workspace/bundle.ts';
import { reveal } from '../../../workspace/view.ts';
import { addNode, connect, dock, linkTool, setBody } from '../edits/actions.ts';
import type { AddOptions } from '../edits/add-node.ts';
import { bypass } from '../edits/edges.ts';
import { asOneStep } from '../edits/edit-canvas.ts';
import { m } from '../menu-messages.ts';
import { currentScene } from '../scene.ts';
import { entries, kindItem, stepEntries, toolEntries, type Entry } from './catalogue.ts';
import { addAsTool } from './palette-drop.ts';

export interface Choices {
  title: string;
  items: (PickerItem & { run: () => unknown })[];
  /** Set where a published flow can be chosen too. */
  addFlow?: (flow: Flow) => unknown;
}

/** The published flows that the open one can call. */
export function flowItems({ addFlow }: Choices, published: Flow[]): Choices['items'] {
  if (!addFlow) return [];
  const others = published.filter(({ id }) => id !== currentScene().plan.flow.id);
  return others.filter(takesCalls).map((flow) => ({
    id: `flow ${flow.id}`,
    label: flow.name,
    description: flow.description || m('published'),
    picture: createElement(KindIcon, { kind: subflowKinds.call, tile: true }),
    group: m('published'),
    run: () => addFlow(flow),
  }));
}

export function nodeItem({ node }: PlanNode): PickerItem {
  return {
    id: `node ${node.id}`,
    label: node.name,
    description: node.tool?.name,
    picture: createElement(KindIcon, { kind: node.kind, tile: true }),
  };
}

export function nodeChoices(options: AddOptions = {}): Choices {
  const { after, before, into, within } = options;
  const inGroup = within ?? planNodeOf(after?.id ?? before ?? into?.from ?? '')?.group;
  const fits = ({ kind, view }: Entry): boolean =>
    !(view.asTool === 'only' && (after || before || into)) &&
    !(kind.inert && (after || before || into)) &&
    !(inGroup && !isCallable({ kind }, 'members')) &&
    !(kind.trigger && (after || into)) &&
    !(kind.ending && (before || into));
  return {
    title: m('searchNodes'),
    addFlow: (flow) => addNode(callOf(flow), { ...options, loose: flow.nodes.some((node) => changesData(node)) }),
    items: entries.filter(fits).map((entry) => ({
      ...kindItem(entry),
      run: () => (entry.view.asTool === 'only' ? addAsTool(entry.kind.kind) : addNode(entry.kind.kind, options)),
    })),
  };
}

/** A step that changes data would go on running by itself beside its calls, so the user is asked about that. */
async function callExisting(caller: PlanNode, used: PlanNode): Promise<void> {
  const { id, name } = used.node;
  const leaves =
    used.step &&
    used.incoming.length + used.outgoing.length > 0 &&
    changesData(used.node) &&
    (await choose({
      title: m('stopStep', { name }),
      message: m('stopStepText', { name: caller.node.name }),
      choices: [
        { value: false, label: m('alsoStep') },
        { value: true, label: m('onlyCalled'), variant: 'primary' },
      ],
    }));
  if (leaves === undefined) return;
  asOneStep(() => {
    if (leaves) bypass(id);
    if (caller.kind?.uses === 'body') setBody(caller.node.id, { nodeId: id });
    else linkTool(caller.node.id, id);
  });
  reveal(id);
}

export function toolChoices(callerId: string): Choices {
  const caller = openNode(callerId);
  const isLoop = caller.kind?.uses === 'body';
  // Any step can be a tool, but one that only routes or joins edges is of no use as one.
  const steps = stepEntries.filter(
    (entry) => isCallable(entry, 'body') && (entry.view.asTool || (entry.view.wire && !entry.kind.branching)),
  );
  const fresh = isLoop
    ? steps.toSorted((a, b) => Number(isGroup(b)) - Number(isGroup(a)))
    : [...new Set([...toolEntries, ...steps])];
  const existing = currentScene().plan.nodes.filter((used) => !caller.uses.includes(used) && !refuseUse(caller, used));
  return {
    title: m(isLoop ? 'searchNodes' : 'searchTools'),
    addFlow(flow) {
      // Without a name of its own, the tool is named after its node.
      const tool = { name: '', description: literalText(flow.description ?? '') };
      dock(callerId, isLoop ? callOf(flow) : { ...callOf(flow), tool });
    },
    items: [
      ...fresh.map((entry) => ({
        ...kindItem(entry),
        group: m('newNode'),
        run: async () =>
          isLoop && isGroup(entry) && caller.uses.length > 0
            ? (await import('../edits/groups.ts')).groupBody(callerId)
            : dock(callerId, entry.kind.kind),
      })),
      ...existing.map((used) => ({
        ...nodeItem(used),
        description: m('onCanvas'),
        group: m('onCanvas'),
        run: () => callExisting(caller, used),
      })),
    ],
  };
}

export function targetChoices(fromId: string): Choices {
  const from = openNode(fromId);
  const { plan, cards } = currentScene();
  const upstream = reachableFrom([from], ({ before }) => before);
  const targets = plan.nodes.filter(
    (to) =>
      cards.has(to.node.id) && to.group === from.group && !upstream.has(to) && !to.kind?.trigger && !to.kind?.inert,
  );
  return {
    title: m('connectTo'),
    items: offeredPorts(from).flatMap((port) =>
      targets.map((to) => ({
        ...nodeItem(to),
        id: `${port} ${to.node.id}`,
        description: port && portLabel(from.node.kind, port),
        group: port && portLabel(from.node.kind, port),
        run: () => connect(fromId, to.node.id, port),
      })),
    ),
  };
}

export function edgeChoices(nodeId: string, title: string, run: (edge: Edge) => void): Choices {
  const links = currentScene().links.filter(({ edge }) => edge.from === nodeId || edge.to === nodeId);
  const nameOf = (id: string): string => openNode(id).node.name;
  return {
    title,
    items: links.map(({ key, edge }) => ({
      id: key,
      label: `${nameOf(edge.from)} → ${nameOf(edge.to)}`,
      description: edge.port && portLabel(openNode(edge.from).node.kind, edge.port),
      run: () => run(edge),
    })),
  };
}

export function goToChoices(): Choices {
  return {
    title: m('goTo'),
    items: currentScene().plan.nodes.map((planNode) => ({
      ...nodeItem(planNode),
      run: () => reveal(planNode.node.id),
    })),
  };
}
