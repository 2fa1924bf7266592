import { activeNodes } from '../../adapters/host/needs.ts';
import type { Program } from '../../core/flow/program.ts';
import { resourcesOf } from '../../core/flow/resources.ts';

interface HeldCall {
  /** What a stub or a permission calls it. */
  name: string;
  label: string;
  asks: boolean | undefined;
  hasStatus: boolean;
}

/** The nodes whose calls an evaluation holds back. It runs on state of its own, so a change to that is not among them. */
export function heldCalls(program: Program): HeldCall[] {
  return activeNodes(program)
    .filter(({ kind, node }) => kind?.asks || kind?.changesData?.(node.config))
    .filter((planned) => resourcesOf(planned).stateScope === undefined)
    .map(({ node, kind, callers }) => {
      // A server's tools are called by their own names, and never by that in the node's tool block.
      const isServer = kind?.offers !== undefined;
      const isTool = !isServer && callers.some((caller) => caller.kind?.uses === 'tools');
      const name = (isTool && node.tool?.name) || node.id;
      return { name, label: node.name, asks: kind?.asks, hasStatus: !isServer && !kind?.asks };
    });
}
