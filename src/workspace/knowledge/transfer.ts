import { readBases, type BundledBase } from '../../adapters/knowledge/bundled.ts';
import { indexInWorker } from '../../adapters/knowledge/index-in-worker.ts';
import { mapNodes, nodesOf } from '../../core/flow/restore.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import { canonical, type JsonObject } from '../../core/json.ts';
import { newId } from '../../core/new-id.ts';
import { nodeResources, withResources } from '../../nodes/resources.ts';
import { createBase, listBases, loadFiles, type Base } from '../../storage/knowledge.ts';
import { freeName } from '../settings/free-name.ts';

/** The local bases that a file's nodes search. */
async function basesOf(file: FlowFile): Promise<Base[]> {
  const ids = new Set(nodesOf(file).map((node) => nodeResources(node).knowledgeBase));
  return (await listBases()).filter(({ id }) => ids.has(id));
}

async function bundle({ id, name }: Base): Promise<BundledBase> {
  return { id, name, files: (await loadFiles(id)).map(({ name, chunks }) => ({ name, chunks })) };
}

/** For a file's `knowledge`. */
export async function exportBases(file: FlowFile): Promise<JsonObject[]> {
  return Promise.all((await basesOf(file)).map(bundle));
}

/** Stores the bases that came in a file, and gives the file without them. No local base is changed. */
export async function importBases({ knowledge = [], ...file }: FlowFile): Promise<FlowFile> {
  const ids = new Map<unknown, string>();
  for (const base of readBases(knowledge)) ids.set(base.id, await importBase(base));
  return mapNodes(file, (node) => {
    const knowledgeBase = ids.get(nodeResources(node).knowledgeBase);
    return knowledgeBase ? withResources(node, { knowledgeBase }) : node;
  });
}

function contentOf({ files }: BundledBase): string {
  return files.map(canonical).sort().join();
}

async function importBase(incoming: BundledBase): Promise<string> {
  const local = await listBases();
  const content = contentOf(incoming);
  const candidates = local.filter(({ id, name }) => id === incoming.id || name.startsWith(incoming.name));
  for (const base of candidates) if (contentOf(await bundle(base)) === content) return base.id;

  const id = local.some((base) => base.id === incoming.id) ? newId() : incoming.id;
  const files = [];
  for (const source of incoming.files) files.push((await indexInWorker(source)).file);
  await createBase({ id, name: freeName(incoming.name, local) }, files);
  return id;
}
