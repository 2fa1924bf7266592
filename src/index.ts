import { readFlowData } from './adapters/flow-file/read.ts';
import { errors } from './adapters/host/errors.ts';
import { assertKnowledgeBundled } from './adapters/host/missing-knowledge.ts';
import { createNodeHost, type NodeHostOptions } from './adapters/host/node-host.ts';
import { checkOptions } from './adapters/host/options.ts';
import { activeNodes, connectionsOf } from './adapters/host/variables.ts';
import { runProgram, type RunOptions, type RunResult } from './core/engine/run.ts';
import { toJson } from './core/engine/start.ts';
import { FlowError, type Failure } from './core/failure.ts';
import { Program } from './core/flow/program.ts';
import { bigIntPlaces, withIntegersWritten } from './core/integers.ts';
import type { JsonObject } from './core/json.ts';
import { kinds } from './nodes/kinds.ts';

export type { Conversation } from './core/agent/conversation.ts';
export type { Message, Usage } from './core/agent/message.ts';
export type { RunEvent } from './core/engine/events.ts';
export type { Approval, ApprovalEffect, ApprovalRequest } from './core/engine/host.ts';
export { FlowError, type Failure } from './core/failure.ts';
export { ProblemsError } from './core/flow/program.ts';
export type { FlowFile } from './core/flow/types.ts';
export type { Json, JsonObject } from './core/json.ts';
export type { Program, RunResult };

export type RunFlowOptions = NodeHostOptions &
  Pick<RunOptions, 'message' | 'conversation' | 'signal' | 'onEvent'> & {
    /** JSON values, BigInts and Dates, by the names of the trigger's fields. */
    inputs?: Record<string, unknown>;
  };

/** Validates and compiles a parsed flow file, or throws with every problem. The result can be run any number of times. */
export function loadFlow(data: unknown): Program {
  const program = new Program(readFlowData(data).file, kinds);
  program.assertRunnable();
  assertKnowledgeBundled(program);
  return program;
}

export interface RunFlowResult extends RunResult {
  /** What did not go as written without failing the run, each once: the flow's warnings, then the run's. */
  warnings: Failure[];
}

/** Resolves however the run ends: see `status`. Rejects only for an option, input or message that does not fit. */
export async function runFlow(flow: Program, options: RunFlowOptions = {}): Promise<RunFlowResult> {
  checkOptions(options);
  assertConnectionsApart(flow, options);
  const inputs = toJson(options.inputs ?? {}, ['inputs']) as JsonObject;
  const warnings = new Map(flow.warnings.map((warning) => [warning.message, warning]));
  const result = await runProgram(flow, {
    ...options,
    inputs: withIntegersWritten(inputs, flow.main.fields, bigIntPlaces(options.inputs)),
    host: createNodeHost(flow.file, options),
    onEvent(event) {
      if (event.type === 'warning') warnings.set(event.warning.message, event.warning);
      options.onEvent?.(event);
    },
  });
  return { ...result, warnings: [...warnings.values()] };
}

/** A flow that compares two connections must not quietly compare one with itself. */
function assertConnectionsApart(flow: Program, { connection, connections = {}, demo }: NodeHostOptions): void {
  if (demo || !connection) return;
  const merged = connectionsOf(activeNodes(flow)).filter((name) => !Object.hasOwn(connections, name));
  if (merged.length > 1) throw new FlowError(errors.mergedConnections({ names: merged.join(', ') }));
}
