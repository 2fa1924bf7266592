import type { Kinds, NodeKind } from '../core/engine/kind.ts';
import { agent } from './agent/node.ts';
import { aggregator } from './aggregator/node.ts';
import { answer } from './answer/node.ts';
import { ask } from './ask/node.ts';
import { chatTrigger } from './chat-trigger/node.ts';
import { code } from './code/node.ts';
import { condition } from './condition/node.ts';
import { document } from './document/node.ts';
import { group } from './group/node.ts';
import { http } from './http/node.ts';
import { input } from './input/node.ts';
import { knowledge } from './knowledge/node.ts';
import { llm } from './llm/node.ts';
import { loop } from './loop/node.ts';
import { mcp } from './mcp/node.ts';
import { note } from './note/node.ts';
import { output } from './output/node.ts';
import { prompt } from './prompt/node.ts';
import { repeat } from './repeat/node.ts';
import { state } from './state/node.ts';
import { subflowOutput } from './subflow-output/node.ts';
import { subflowTrigger } from './subflow-trigger/node.ts';
import { subflow } from './subflow/node.ts';
import { think } from './think/node.ts';

const all: NodeKind[] = [
  input,
  chatTrigger,
  subflowTrigger,
  prompt,
  llm,
  agent,
  code,
  http,
  condition,
  aggregator,
  loop,
  repeat,
  group,
  ask,
  document,
  knowledge,
  state,
  subflow,
  think,
  mcp,
  output,
  subflowOutput,
  answer,
  note,
];

export const kinds: Kinds = new Map(all.map((kind) => [kind.kind, kind]));
