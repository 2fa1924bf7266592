import { mapNodes, nodesOf } from '../../../core/flow/restore.ts';
import type { FlowFile } from '../../../core/flow/types.ts';
import { nodeResources, withResources } from '../../../nodes/resources.ts';
import { currentSettings, findConnection } from '../../../workspace/settings/store.ts';
import { openOverlay } from '../../editor/index.ts';

/** Asks what each connection name that this browser lacks should mean. Undefined if the user backed out. */
export async function mapConnections(file: FlowFile): Promise<FlowFile | undefined> {
  const { connections } = await currentSettings();
  const used = nodesOf(file).map(nodeResources);
  const named = used.flatMap(({ connection }) => connection || []);
  const names = [...new Set(named)].filter((name) => !findConnection(connections, name));
  if (names.length === 0) return file;
  const namesModels = used.some(({ connection = '', model }) => model && names.includes(connection));
  const mapping = await openOverlay(async () => (await import('./mapping-dialog.tsx')).MappingDialog, {
    names,
    namesModels,
  });
  if (!mapping) return undefined;
  return mapNodes(file, (node) => {
    const { connection = '', model } = nodeResources(node);
    const target = mapping.targets.get(connection);
    if (target === undefined || target === connection) return node;
    return withResources(node, { connection: target || undefined, model: (mapping.keepModels && model) || undefined });
  });
}
