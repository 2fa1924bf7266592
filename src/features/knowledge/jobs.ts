import { create } from 'zustand';
import type { Encoding } from '../../adapters/encodings.ts';
import { indexInWorker } from '../../adapters/knowledge/index-in-worker.ts';
import { searchText, withVectors, type IndexedFile } from '../../adapters/knowledge/indexed-file.ts';
import { toFailure, type Failure } from '../../core/failure.ts';
import { sameJson } from '../../core/json.ts';
import { bases, deleteFile, loadFile, putFile } from '../../storage/knowledge.ts';
import { toast } from '../../ui/overlays/toast.tsx';
import { attempt } from '../../workspace/notices.ts';
import { namedConnection } from '../../workspace/settings/connection.ts';
import { t } from './messages.ts';

/** A file on its way into a base, or one that was refused. Without a `source`, a stored file that is to be embedded. */
export interface Job {
  id: number;
  baseId: string;
  name: string;
  source?: File;
  abort: AbortController;
  stage: 'waiting' | 'reading' | 'indexing' | 'embedding';
  /** From 0 to 1, where it is known. */
  progress?: number;
  failure?: Failure;
}

/** The jobs under way. They are kept outside the dialog, so that they go on when it is closed. */
export const useJobs = create<Job[]>(() => []);

/** Enough to keep all of a connection's parallel requests busy. */
const embeddingStep = 192;
let lastId = 0;
let queue = Promise.resolve();

export function isSettled({ failure }: Job): boolean {
  return failure !== undefined;
}

addEventListener('beforeunload', (event) => {
  if (!useJobs.getState().every(isSettled)) event.preventDefault();
});

export function endJob({ abort }: Job): void {
  abort.abort();
  useJobs.setState((jobs) => jobs.filter((job) => job.abort !== abort), true);
}

export function endJobs(baseId: string, name?: string): void {
  useJobs
    .getState()
    .filter((job) => job.baseId === baseId && (name ?? job.name) === job.name)
    .forEach(endJob);
}

function update({ abort }: Job, changes: Partial<Job>): void {
  useJobs.setState((jobs) => jobs.map((job) => (job.abort === abort ? { ...job, ...changes } : job)), true);
}

/** Files of one name that arrive together come from different folders, so the later ones are numbered. */
export function addFiles(baseId: string, sources: File[]): void {
  const given = new Set(sources.map(({ name }) => name));
  const taken = new Set<string>();
  for (const source of sources) {
    let { name } = source;
    for (let number = 2; taken.has(name) || (name !== source.name && given.has(name)); number++)
      name = source.name.replace(/(\.[^.]*)?$/, ` (${number})$1`);
    taken.add(name);
    if (name !== source.name) toast(t('numbered', { given: source.name, name }));
    addFile(baseId, name === source.name ? source : new File([source], name));
  }
}

export function addFile(baseId: string, source: File, encoding?: Encoding): void {
  enqueue({ baseId, name: source.name, source }, async (job) => {
    const { signal } = job.abort;
    update(job, { stage: 'reading' });
    const { file } = await indexInWorker(source, {
      encoding,
      signal,
      onProgress: ({ stage, done, total }) => update(job, { stage, progress: done / total }),
    });
    const old = await loadFile(baseId, file.name);
    signal.throwIfAborted();
    // Stored before it is embedded, so that a failing server costs no work.
    await putFile(baseId, file);
    if (old) {
      const undo = (): Promise<void> => putFile(baseId, old, (now) => sameJson(now?.chunks, file.chunks));
      toast(t('replaced', file), { action: { label: t('undo'), onSelect: () => attempt(undo) } });
    }
    await embed(job);
    endJob(job);
  });
}

export function embedFile(baseId: string, name: string): void {
  enqueue({ baseId, name }, async (job) => {
    await embed(job);
    endJob(job);
  });
}

export async function removeFile(baseId: string, file: IndexedFile): Promise<void> {
  endJobs(baseId, file.name);
  await deleteFile(baseId, file.name);
  const undo = (): Promise<void> => putFile(baseId, file, (current) => !current);
  toast(t('removed', file), { action: { label: t('undo'), onSelect: () => attempt(undo) } });
}

function enqueue(what: Pick<Job, 'baseId' | 'name' | 'source'>, work: (job: Job) => Promise<void>): void {
  // A file that is still on its way in is replaced only once it is stored, which can be undone.
  for (const job of useJobs.getState()) {
    const superseded = isSettled(job) || job.stage === 'embedding' || !job.source;
    if (job.name === what.name && job.baseId === what.baseId && superseded) endJob(job);
  }
  const job: Job = { ...what, id: ++lastId, abort: new AbortController(), stage: 'waiting' };
  useJobs.setState((jobs) => [...jobs, job], true);
  queue = queue
    .then(() => (job.abort.signal.aborted ? undefined : work(job)))
    .catch((error: unknown) => update(job, { failure: toFailure(error) }));
}

async function embed(job: Job): Promise<void> {
  const { baseId, name, abort } = job;
  const embeddings = (await bases.get(baseId))?.embeddings;
  const file = embeddings && (await loadFile(baseId, name));
  if (!file) return;
  const { embed: embedTexts } = await import('../../adapters/models/embed.ts');
  const connection = namedConnection(embeddings.connection);
  const vectors: Float32Array[] = [];
  while (vectors.length < file.chunks.length) {
    update(job, { stage: 'embedding', progress: vectors.length / file.chunks.length });
    const texts = file.chunks.slice(vectors.length, vectors.length + embeddingStep).map(searchText);
    for (const vector of await embedTexts(connection, embeddings.model, texts, abort.signal))
      vectors.push(new Float32Array(vector));
  }
  // It may have been replaced or removed meanwhile, here or in another tab.
  await putFile(baseId, withVectors(file, embeddings.model, vectors), (now) => sameJson(now?.chunks, file.chunks));
}
