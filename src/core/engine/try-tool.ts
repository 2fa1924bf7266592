import { checkArguments } from '../agent/conform.ts';
import { resultText } from '../agent/tool-call.ts';
import { FlowError } from '../failure.ts';
import { withDefaults } from '../flow/fields.ts';
import { toolParameters } from '../flow/parameters.ts';
import { assertRunnableNode } from '../flow/plan.ts';
import type { Program } from '../flow/program.ts';
import { own, type JsonObject } from '../json.ts';
import { stepSpan } from './events.ts';
import { NodeRun } from './node-run.ts';
import { Run, type RunOptions, type RunResult } from './run.ts';

/**
 * Calls one tool as a model would, whatever state the rest of the flow is in. Its references read the `known` outputs
 * of steps, and the triggers' fields. The output is `{ result }`: the text that the model would get.
 */
export async function tryTool(
  program: Program,
  nodeId: string,
  args: JsonObject,
  options: RunOptions,
): Promise<RunResult> {
  const { main, findPlan } = program;
  const tool = main.node(nodeId);
  const run = new Run(program, options);
  const { frame } = run;
  run.files.admit(args);
  return run.execute(async () => {
    const fault = tool.findings.find(({ warning }) => !warning);
    if (fault) throw new FlowError(fault.failure);
    assertRunnableNode(tool);
    for (const { node, index, kind, config } of main.nodes) {
      const fields = kind?.trigger && withDefaults(kind.trigger.fields(config), options.defaults);
      const defaults = fields?.map((field) => [
        field.name,
        own(frame.start.inputs, field.name) ?? field.default ?? null,
      ]);
      const output = run.known(stepSpan(node.id)) ?? (defaults && (Object.fromEntries(defaults) as JsonObject));
      if (output !== undefined) frame.endings[index] = { status: 'succeeded', output, reused: true };
    }
    const checked = await checkArguments(args, tool, toolParameters(tool, findPlan), frame.span);
    const call = { ...checked, role: 'tool', under: frame.span, key: `0-${nodeId}` } as const;
    const output = await new NodeRun(frame, tool, call, undefined).execute();
    return { result: resultText(tool, output) };
  });
}
