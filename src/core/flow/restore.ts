import { FlowError, type Failure } from '../failure.ts';
import { exceedsDepth, isObject, type JsonObject, listOf, objectOf } from '../json.ts';
import { limits } from '../limits.ts';
import { fileErrors } from './errors.ts';
import { migrateFile } from './migrate.ts';
import { fileSchema, fileVersion } from './schema.ts';
import { checkFinite, describeIssue } from './shape.ts';
import type { Flow, FlowFile, FlowNode } from './types.ts';

/**
 * Every flow that is read passes through here. It validates and migrates unknown data, or throws with every fault.
 * It refuses only what the editor could not show. What merely keeps a flow from running is a problem, found later.
 */
export function restoreFile(data: unknown): FlowFile {
  if (!isObject(data) || data.format !== 'tabloom') throw new FlowError(fileErrors.notTabloom());
  if (typeof data.version === 'number' && data.version > fileVersion) {
    throw new FlowError(fileErrors.newer({ version: data.version, known: fileVersion }));
  }
  checkLimits(data);
  const current = migrateFile(data);
  const parsed = fileSchema.safeParse(current);
  if (!parsed.success)
    throw new FlowError(listFailures(parsed.error.issues.map((issue) => describeIssue(issue, current))));
  for (const flow of parsed.data.flows) {
    flow.name ??= flow.id;
    for (const node of flow.nodes) {
      node.name ??= node.id;
      node.inputs ??= {};
      node.config ??= {};
      node.uses = node.uses ? [...new Set(node.uses)] : [];
    }
  }
  const file = parsed.data as FlowFile;
  const faults = [...duplicateFlows(file.flows), ...file.flows.flatMap(brokenLinks)];
  if (faults.length > 0) throw new FlowError(listFailures(faults));
  return file;
}

export function restoreFlow(data: unknown): Flow {
  return restoreFile({ format: 'tabloom', version: fileVersion, flows: [data] }).flows[0];
}

/** The text of a file, without the defaults that `restoreFile` fills in. */
export function serializeFile(file: FlowFile, indent = 2): string {
  const isEmpty = (value: object): boolean => Object.keys(value).length === 0;
  const compact = (node: FlowNode): Partial<FlowNode> => ({
    ...node,
    name: node.name === node.id ? undefined : node.name,
    inputs: isEmpty(node.inputs) ? undefined : node.inputs,
    config: isEmpty(node.config) ? undefined : node.config,
    uses: isEmpty(node.uses) ? undefined : node.uses,
  });
  const flows = file.flows.map((flow) => ({ ...flow, nodes: flow.nodes.map(compact) }));
  return `${JSON.stringify({ ...file, flows }, null, indent)}\n`;
}

/** Several failures as one, a line each. */
export function listFailures(failures: readonly Failure[], most = 50): Failure {
  const lines = failures.slice(0, most);
  if (failures.length > most) lines.push(fileErrors.more({ count: failures.length - most }));
  return lines.reduceRight((rest, first) => fileErrors.list({ first, rest }));
}

function checkLimits(data: JsonObject): void {
  for (const flow of listOf(data.flows)) {
    const count = listOf(objectOf(flow).nodes).length;
    if (count > limits.nodes) throw new FlowError(fileErrors.tooManyNodes({ count, limit: limits.nodes }));
  }
  if (exceedsDepth(data, limits.jsonDepth)) throw new FlowError(fileErrors.tooDeep({ limit: limits.jsonDepth }));
  checkFinite(data);
}

function* duplicateFlows(flows: Flow[]): Generator<Failure> {
  const seen = new Set<string>();
  for (const { id, published, version = 1 } of flows) {
    const key = `${published ? version : 0} ${id}`;
    if (seen.has(key)) yield fileErrors.duplicateFlow({ id });
    seen.add(key);
  }
}

function brokenLinks({ name: flow, nodes, edges }: Flow): Failure[] {
  const faults: Failure[] = [];
  const ids = new Set<string>();
  for (const { id } of nodes) {
    if (!/^[\w-]+$/.test(id) || id === 'inputs' || id === 'caller') faults.push(fileErrors.badId({ flow, id }));
    if (ids.has(id)) faults.push(fileErrors.duplicateId({ flow, id }));
    ids.add(id);
  }
  for (const { from, to } of edges) {
    const id = ids.has(from) ? to : from;
    if (!ids.has(id)) faults.push(fileErrors.danglingEdge({ flow, from, to, id }));
  }
  for (const node of nodes) {
    for (const id of node.uses) if (!ids.has(id)) faults.push(fileErrors.danglingUse({ flow, node: node.id, id }));
  }
  return faults;
}

export function nodesOf({ flows }: FlowFile): FlowNode[] {
  return flows.flatMap(({ nodes }) => nodes);
}

/** The file with each node of each flow replaced by what `change` gives for it. */
export function mapNodes(file: FlowFile, change: (node: FlowNode) => FlowNode): FlowFile {
  const [main, ...others] = file.flows;
  const mapped = (flow: Flow): Flow => ({ ...flow, nodes: flow.nodes.map((node) => change(node)) });
  return { ...file, flows: [mapped(main), ...others.map(mapped)] };
}
