import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import type { NodeSetup } from '../core/engine/kind.ts';
import type { Flow, FlowNode } from '../core/flow/types.ts';
import type { Json, JsonObject } from '../core/json.ts';
import type { Hint } from '../ui/search.ts';

/** One setting, as a card shows it. References in `value` become pills, except in code. */
export interface Line {
  label?: string;
  value: Json | undefined;
  code?: boolean;
}

/** Kinds of one family share a colour and a heading in the palette. */
export const families = ['start', 'ai', 'logic', 'data', 'end'] as const;
export type Family = (typeof families)[number];

export type Role = 'step' | 'tool' | 'body';

export interface CardProps {
  node: FlowNode;
  selected: boolean;
  /** Changes settings. Changes with the same `burst` in quick succession are one undo step. */
  change: (config: JsonObject, burst: string) => void;
}

/** How a kind looks, and how a new node of it starts. Each kind's `view.tsx` exports one as `view`. */
export interface KindView {
  icon: LucideIcon;
  title: () => string;
  /** One line for the palette. */
  summary: () => string;
  family: Family;
  /** Other words that people search for it by, in both languages. */
  keywords?: string;
  /** Words for a job that the summary does not explain, each with the line that a search for them shows instead. */
  hints?: () => Hint[];
  /** The palette offers it as a tool: as well as a step, or only as a tool. */
  asTool?: 'also' | 'only';
  /** Tools of this kind that work together, which one click gives to an agent. */
  toolSet?: () => { label: string; hint: string; tools: Partial<FlowNode>[] };
  /** A new one follows every path that leads nowhere yet. */
  joins?: boolean;
  /** A step's constant inputs are only examples, as from a pasted command. When it becomes a tool, the model fills them. */
  inputsAreSamples?: boolean;
  /** `flow` is the one that the node is about to join. */
  initial?: (role: Role, flow?: Flow) => Partial<FlowNode>;
  /** The inputs and settings that make it read a value, given as a reference. */
  wire?: (reference: string) => Partial<Pick<FlowNode, 'inputs' | 'config'>>;
  /** Default: its inputs. */
  lines?: (setup: NodeSetup<unknown>) => Line[];
  /** When a port is taken, in a few words. */
  describePort?: (node: FlowNode, port: string) => string;
  /** A port's name in the page's language, where the name is the kind's own. */
  portLabel?: (port: string) => string | undefined;
  /** Replaces the whole card. */
  Card?: ComponentType<CardProps>;
  /** For a card that is not of the usual width. */
  width?: (node: FlowNode) => number | undefined;
}
