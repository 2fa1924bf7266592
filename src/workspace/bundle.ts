import { fileVersion } from '../core/flow/schema.ts';
import type { Flow, FlowFile } from '../core/flow/types.ts';
import { kinds } from '../nodes/kinds.ts';
import { subflowsOf } from '../nodes/resources.ts';
import { findPublished, versionId } from '../storage/versions.ts';

/** A flow with every published flow that it can come to call: what is run, exported and kept in history. */
export async function bundleFlow(main: Flow): Promise<FlowFile> {
  const flows: FlowFile['flows'] = [main];
  const asked = new Set<string>();
  const bundled = new Set<string>(main.published ? [versionId(main.id, main.version ?? 1)] : []);
  for (const flow of flows) {
    for (const { id, version } of subflowsOf(flow)) {
      const key = `${version} ${id}`;
      if (asked.has(key)) continue;
      asked.add(key);
      const found = await findPublished(id, version);
      const held = found && versionId(id, found.version ?? 1);
      if (!held || bundled.has(held)) continue;
      bundled.add(held);
      flows.push(found);
    }
  }
  return { format: 'tabloom', version: fileVersion, flows };
}

/** Once published, such a flow can be chosen as a subflow. */
export function takesCalls({ nodes }: Flow): boolean {
  return nodes.some(({ kind }) => kinds.get(kind)?.trigger?.by === 'flow');
}
