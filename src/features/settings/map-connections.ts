import type { FlowFile } from '../../core/flow/types.ts';
import { openOverlay } from '../editor/overlays.tsx';
import { configsOf, editConfigs } from '../../workspace/settings/edit-configs.ts';
import { currentSettings, findConnection } from '../../workspace/settings/store.ts';

/** Asks what each connection name that this browser lacks should mean. Undefined if the user backed out. */
export async function mapConnections(file: FlowFile): Promise<FlowFile | undefined> {
  const { connections } = await currentSettings();
  const named = configsOf(file).flatMap(({ connection }) => (typeof connection === 'string' && connection) || []);
  const names = [...new Set(named)].filter((name) => !findConnection(connections, name));
  if (names.length === 0) return file;
  const namesModels = configsOf(file).some(({ connection, model }) => model && names.includes(connection as string));
  const mapping = await openOverlay(async () => (await import('./mapping-dialog.tsx')).MappingDialog, {
    names,
    namesModels,
  });
  if (!mapping) return undefined;
  return editConfigs(file, (config) => {
    const { connection, model, ...rest } = config;
    const target = mapping.targets.get(connection as string);
    if (target === undefined || target === connection) return config;
    return { ...rest, ...(target && { connection: target }), ...(mapping.keepModels && model ? { model } : {}) };
  });
}
