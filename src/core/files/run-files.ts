import { onDemand } from '../cached.ts';
import { mapEffects } from '../engine/changes.ts';
import type { EffectContext, Host } from '../engine/host.ts';
import { FlowError } from '../failure.ts';
import { objectOf, own } from '../json.ts';
import { errors } from './errors.ts';
import { filesIn, memoryFiles, takesFiles, type FileStore, type FileValue } from './file.ts';

/** What a node or an effect can do with files. */
export interface FileAccess {
  /** The same for all of a run's effects, to keep by it what is worked out from a file. */
  readonly run: object;
  /** Rejects for a file that has not entered the run. */
  read(file: FileValue): Promise<Blob>;
  /** Makes a file, which has thereby entered the run. */
  add(bytes: Blob, name?: string): Promise<FileValue>;
  /** Lets in the files in a value. Only for one that no server, model, script or visitor can have written. */
  admit(value: unknown): void;
  /** The files in a value that have entered the run. */
  heldIn(value: unknown): FileValue[];
}

const keeping = onDemand(() => import('./keep.ts'));

/**
 * One run's view of the Host's files. Any JSON can be written to look like a file, so the run keeps the ids of those
 * that came in by a proper way, and reads no others.
 */
export class RunFiles implements FileAccess {
  readonly run = {};
  private readonly ids = new Set<string>();
  /** Searched only once a file is asked for, which most runs never do. */
  private readonly unsearched: unknown[] = [];

  constructor(private store?: FileStore) {}

  async read(file: FileValue): Promise<Blob> {
    this.check(file);
    const bytes = await this.store?.get(file.id);
    if (!bytes) throw new FlowError(errors.gone({ name: file.name }));
    return bytes;
  }

  async add(bytes: Blob, name?: string): Promise<FileValue> {
    const file = await (await keeping()).keepFile((this.store ??= memoryFiles()), bytes, name);
    this.ids.add(file.id);
    return file;
  }

  admit(value: unknown): void {
    if (typeof value === 'object' && value !== null) this.unsearched.push(value);
  }

  heldIn(value: unknown): FileValue[] {
    return this.entered().size === 0 ? [] : filesIn(value).filter(({ id }) => this.ids.has(id));
  }

  /** Hands every effect this access, and lets in the files that come from state and from people's answers. */
  around(host: Host): Host {
    const inner = mapEffects(
      host,
      (effect) => (request, context) => effect(request, Object.assign({}, context, { files: this })),
    );
    return {
      ...inner,
      state: async (request, context) => {
        // What state holds is let into later runs, so an imitation must not get there.
        for (const file of filesIn(request.value)) this.check(file);
        const response = await inner.state(request, context);
        if (request.value === undefined) for (const file of filesIn(response)) this.ids.add(file.id);
        return response;
      },
      ask: async (request, context) => {
        const answer = await inner.ask(request, context);
        for (const { name } of request.fields.filter(takesFiles)) this.admit(own(objectOf(answer), name));
        return answer;
      },
    };
  }

  private check({ id, name }: FileValue): void {
    if (!this.entered().has(id)) throw new FlowError(errors.foreign({ name }));
  }

  private entered(): Set<string> {
    if (this.unsearched.length > 0) for (const { id } of filesIn(this.unsearched.splice(0))) this.ids.add(id);
    return this.ids;
  }
}

/** An effect outside a run, such as a connection's test, has no files but those that it makes. */
export function filesOf({ files }: Pick<EffectContext, 'files'>): FileAccess {
  return files ?? new RunFiles();
}
