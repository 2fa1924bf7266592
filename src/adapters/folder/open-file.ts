import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { FlowError } from '../../core/failure.ts';
import type { Flow, FlowFile } from '../../core/flow/types.ts';
import { subflowsOf } from '../../nodes/resources.ts';
import { checkFileSize, isYaml, readFlowText, textOfFile, type ReadFile } from '../flow-file/read.ts';
import { errors } from './errors.ts';
import { isAtTop, isFlowPath, isSideFolder, stemOf } from './folder.ts';
import { partPaths } from './parts.ts';
import type { Entry, FolderReader } from './reader.ts';

/** Where a flow is written: the file, and its place among that file's flows. */
export type Source = { path: string; text: string; index: number };
export type OpenedFile = ReadFile & { sources: Map<Flow, Source> };

export async function readText(path: string): Promise<string> {
  checkFileSize((await stat(path)).size);
  return textOfFile(await readFile(path));
}

/** The folder of flows that a file lies in. */
export function rootOf(path: string): string {
  return isSideFolder(basename(dirname(resolve(path)))) ? join(dirname(path), '..') : dirname(path);
}

/** Reads a flow's file. One in YAML gets its parts, and the subflows that it lacks, from the folder that it lies in. */
export async function openFlowFile(path: string, given?: string): Promise<OpenedFile> {
  const text = given ?? (await readText(path));
  const { file, notes } = await readFlowText(text);
  const sources = new Map(file.flows.map((flow, index) => [flow, { path, text, index }]));
  if (isYaml(text) && (partPaths(file).length > 0 || file.flows.flatMap(subflowsOf).length > 0)) {
    const [{ FolderReader }, { openFolder }] = await Promise.all([import('./reader.ts'), import('./node.ts')]);
    const reader = new FolderReader(openFolder(rootOf(path)));
    await reader.refresh();
    await reader.load(partPaths(file));
    reader.fill(basename(path), file);
    for (const { path: found, flow } of await addSubflows(file, reader))
      sources.set(flow, { path: join(rootOf(path), found), text: reader.textOf(found) ?? '', index: 0 });
  }
  return { file, notes, sources };
}

async function addSubflows(file: FlowFile, reader: FolderReader): Promise<Entry[]> {
  const added: Entry[] = [];
  const bundled = new Set(file.flows.slice(1).map(({ id }) => id));
  const known = new Map<string, Entry[]>();
  for (const flow of file.flows) {
    for (const { id, version } of subflowsOf(flow)) {
      if (bundled.has(id)) continue;
      const versions = known.get(id) ?? (await versionsOf(id, reader));
      known.set(id, versions);
      const found = versions.findLast((entry) => version === undefined || (entry.flow.version ?? 1) === version);
      const isFound = (held: Flow): boolean =>
        held.id === id && held.published === true && (held.version ?? 1) === (found?.flow.version ?? 1);
      if (!found || file.flows.some(isFound)) continue;
      file.flows.push(found.flow);
      if (found.file.files) file.files = { ...found.file.files, ...file.files };
      added.push(found);
    }
  }
  return added;
}

/** Oldest first. Throws if a file that may be one of them is broken, or an older version would run in its place. */
async function versionsOf(id: string, reader: FolderReader): Promise<Entry[]> {
  const paths = Object.keys(reader.listing).filter(isFlowPath);
  await reader.load(paths);
  const mentions = (path: string): boolean => {
    try {
      return !/^[\w-]+$/.test(id) || new RegExp(`\\bid["']?: +["']?${id}(?![\\w-])`).test(reader.textOf(path) ?? '');
    } catch {
      return false;
    }
  };
  const names = new Set(paths.filter(mentions).map(stemOf));
  const own: Entry[] = [];
  for (const entry of await reader.entries(paths.filter((path) => names.has(stemOf(path))))) {
    if ('failure' in entry) throw new FlowError(entry.failure);
    if (entry.flow.id === id) own.push(entry);
  }
  if (!own.some(({ path }) => isAtTop(path)) || own.some(({ file }) => file.unpublished)) return [];
  const versions = own
    .filter(({ flow }) => flow.published)
    .sort((a, b) => (a.flow.version ?? 1) - (b.flow.version ?? 1));
  for (const [index, { path, flow }] of versions.entries()) {
    const other = versions[index - 1];
    if (other && (other.flow.version ?? 1) === (flow.version ?? 1))
      throw new FlowError(errors.inFile({ path, cause: errors.sameId({ other: other.path, id }) }));
  }
  return versions;
}
