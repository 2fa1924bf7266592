import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import type { SpanRecord } from '../core/engine/trace.ts';
import type { FlowNode } from '../core/flow/types.ts';

export interface CardProps {
  node: FlowNode;
  /** The node's span in the run on show. */
  span: SpanRecord | undefined;
  /** For an ending node, its text while that still forms. */
  draft: string | undefined;
}

/** How a kind looks. Each kind's `view.tsx` exports one as `view`. */
export interface KindView {
  icon: LucideIcon;
  title: () => string;
  /** One line for the palette. */
  summary: () => string;
  group: 'start' | 'ai' | 'logic' | 'data' | 'end';
  /** What a new node of this kind starts with. */
  initial?: (as: 'step' | 'tool') => Partial<FlowNode>;
  /** The card's content under its heading. */
  Card?: ComponentType<CardProps>;
}
