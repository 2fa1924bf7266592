import { prepareNode } from '../../core/flow/prepare.ts';
import { fileVersion } from '../../core/flow/schema.ts';
import type { Flow, FlowFile } from '../../core/flow/types.ts';
import { kinds } from '../../nodes/kinds.ts';
import { findPublished } from '../../storage/versions.ts';

/** The published flows that a flow's nodes name. */
export function subflowsOf({ nodes }: Flow): { id: string; version?: number }[] {
  return nodes.flatMap((node) => {
    const { kind, config } = prepareNode(node, kinds);
    return kind?.subflow?.(config) ?? [];
  });
}

/** A flow with every published flow that it can come to call: what is run, exported and kept in history. */
export async function bundleFlow(main: Flow): Promise<FlowFile> {
  const flows: FlowFile['flows'] = [main];
  const asked = new Set<string>();
  for (const flow of flows) {
    for (const { id, version } of subflowsOf(flow)) {
      const key = `${version} ${id}`;
      if (asked.has(key)) continue;
      asked.add(key);
      const found = await findPublished(id, version);
      if (found && !flows.some((other) => other.published && other.id === id && other.version === found.version))
        flows.push(found);
    }
  }
  return { format: 'tabloom', version: fileVersion, flows };
}
