import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import type { NodeSetup } from '../core/engine/kind.ts';
import type { Flow, FlowNode } from '../core/flow/types.ts';
import type { Json, JsonObject } from '../core/json.ts';

/** One setting, as a card shows it. References in `value` become pills, except in code. */
export interface Line {
  label?: string;
  value: Json | undefined;
  code?: boolean;
}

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
  /** Where the palette offers it as a step. Unset for a kind that is only ever a tool. */
  group?: 'start' | 'ai' | 'logic' | 'data' | 'end';
  /** The palette also offers it as a tool. */
  asTool?: boolean;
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
  /** Replaces the whole card. */
  Card?: ComponentType<CardProps>;
  /** For a card that is not of the usual width. */
  width?: (node: FlowNode) => number | undefined;
}
