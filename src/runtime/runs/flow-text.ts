import type { FlowFile } from '../../core/flow/types.ts';
import { isObject, type Json } from '../../core/json.ts';

/** What a flow and its subflows do, wherever their cards stand. */
export function flowText(file: FlowFile): string {
  const parts = file.flows.flatMap(({ name: flow, version, nodes, edges }) => [
    `# ${flow}${version ? ` v${version}` : ''}`,
    ...nodes.map(
      ({ name, config, position: _position, folded: _folded, ...rest }) =>
        `## ${name}\n${readable({ ...config, ...rest })}`,
    ),
    ...edges.map(({ from, to, port }) => `${from}${port ? `:${port}` : ''} → ${to}`),
  ]);
  return parts.join('\n');
}

/** Text keeps its lines, so that a difference shows as words. */
export function readable(value: Json): string {
  if (!isObject(value)) return typeof value === 'string' ? value : JSON.stringify(value ?? null, null, 2);
  const parts = Object.entries(value);
  return parts.map(([name, part]) => `${name}: ${typeof part === 'string' ? part : JSON.stringify(part)}`).join('\n');
}
