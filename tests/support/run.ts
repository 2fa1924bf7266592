import { syntaxFindings } from '../../src/adapters/sandbox/syntax.ts';
import { createNodeHost, type NodeHostOptions } from '../../src/adapters/host/node-host.ts';
import type { RunEvent } from '../../src/core/engine/events.ts';
import type { Host } from '../../src/core/engine/host.ts';
import { runProgram, type RunOptions } from '../../src/core/engine/run.ts';
import { Program } from '../../src/core/flow/program.ts';
import { restoreFile } from '../../src/core/flow/restore.ts';
import { loadFlow } from '../../src/index.ts';
import { kinds } from '../../src/nodes/kinds.ts';
import { fileOf } from './flows.ts';

export const publicFolder = new URL('../../public/', import.meta.url);

type Options = NodeHostOptions & Omit<RunOptions, 'host'> & Partial<Omit<Host, 'approve'>>;

/** Runs a file, or one flow, on the real Host. Any of the Host's effects can be replaced, such as `model`. */
export async function run(data: any, options: Options = {}) {
  const program = loadFlow(data.id && data.nodes && !data.globalInputs ? fileOf(data) : data);
  const real = createNodeHost(program.file, { base: publicFolder, ...options });
  const host = { ...real, ...options, approve: real.approve };
  const events: RunEvent[] = [];
  const onEvent = (event: RunEvent) => {
    events.push(event);
    options.onEvent?.(event);
  };
  const result = await runProgram(program, { ...options, host, onEvent });
  const eventsOf = (type: RunEvent['type']): any[] => events.filter((event) => event.type === type);
  const inSpan = (type: RunEvent['type'], span: string) => eventsOf(type).findLast((event) => event.span === span);
  /** The calls to a tool, in order. */
  const callsTo = (name: string) =>
    eventsOf('start')
      .filter(({ subject }) => subject.role === 'tool' && subject.name === name)
      .map(({ span }) => ({ span, inputs: inSpan('inputs', span)?.inputs, ...inSpan('end', span).ending }));
  return { ...result, output: result.output as any, nodes: result.nodes as any, events, eventsOf, callsTo };
}

/** The problems of a file, or of these flows. */
export function problemsOf(...flows: object[]) {
  const program = new Program(restoreFile('format' in flows[0] ? flows[0] : fileOf(...flows)), kinds, syntaxFindings);
  return program
    .describeProblems()
    .map(({ failure, nodeId, at, warning }) => ({ message: failure.message, nodeId, at: at.join('.'), warning }));
}
