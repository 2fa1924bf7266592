import * as z from 'zod/mini';
import { defineKind, type Finding, type NodeSetup, findingsOf } from '../../core/engine/kind.ts';
import { FlowError, type Failure } from '../../core/failure.ts';
import { staleErrors, staleParameters } from '../../core/flow/edits/stale-parameters.ts';
import { bindField } from '../../core/flow/fields.ts';
import type { Plan } from '../../core/flow/plan.ts';
import { whole } from '../../core/flow/shape.ts';
import { Template } from '../../core/references/template.ts';
import { errors } from './errors.ts';

const config = z.object({
  subflowId: z._default(z.string(), ''),
  /** What the flow was called when it was chosen, to say which is missing. */
  subflowName: z.optional(z.string()),
  wait: z._default(z.boolean(), true),
  /** Unset for the latest published one. */
  version: z.optional(whole(1)),
});

type Config = z.infer<typeof config>;

export const subflow = defineKind({
  kind: 'subflow',
  config,
  resources: { subflow: 'subflowId', version: 'version' },
  borrowsInputs: true,
  toolOnError: 'stopWorkflow',
  streams: true,
  asAnswer: (output) => (Object.keys(output).length === 1 ? Object.values(output)[0] : undefined),
  inputs: (setup) => targetOf(setup)?.fields ?? [],
  outputs(setup) {
    // A tool always waits.
    if (!setup.config.wait && !setup.node.tool) return [];
    const names = targetOf(setup)?.endingNodes.flatMap(({ inputs }) => inputs.map(([name]) => name));
    return names && [...new Set(names)].map((name) => ({ name }));
  },
  problems(setup) {
    const at = ['config', 'subflowId'];
    if (!setup.config.subflowId) return [{ at, failure: errors.unchosen() }];
    const plan = targetOf(setup);
    if (!plan) return [{ at, failure: notFound(setup), warning: true }];
    const { node } = setup;
    const fields = new Map(plan.fields.map((field) => [field.name, field]));
    const misfits = Object.entries(node.inputs).flatMap(([name, value]): Finding[] => {
      const field = fields.get(name);
      // Only a constant can be checked before a run.
      if (!field || value === '' || new Template(value).varies) return [];
      const findings = findingsOf(['inputs', name], () => bindField(field, value, plan.flow.name));
      return findings.map((finding) => ({ ...finding, warning: true }));
    });
    const names =
      node.tool?.parameters &&
      staleParameters(node, plan.fields)
        .filter((name) => fields.has(name))
        .join(', ');
    return names
      ? [...misfits, { at: ['inputs'], failure: staleErrors.parameters({ names }), warning: true }]
      : misfits;
  },
  run(context) {
    const plan = targetOf(context);
    if (!plan) throw new FlowError(notFound(context));
    return context.callFlow(plan, context.config.wait || context.call?.role === 'tool');
  },
});

function targetOf({ config, findPlan }: NodeSetup<Config>): Plan | undefined {
  const plan = findPlan(config.subflowId, config.version);
  return plan?.startedBy === 'flow' ? plan : undefined;
}

function notFound({ config: { subflowId, subflowName, version }, findPlan }: NodeSetup<Config>): Failure {
  const found = findPlan(subflowId, version)?.flow.name;
  if (found !== undefined) return errors.noTrigger({ name: found });
  const name = findPlan(subflowId)?.flow.name ?? subflowName ?? subflowId;
  return errors.notFound({ name: version ? `${name} v${version}` : name });
}
