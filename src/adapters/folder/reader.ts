import { FlowError, toFailure, type Failure } from '../../core/failure.ts';
import { typeNames } from '../../core/flow/errors.ts';
import { checkFinite } from '../../core/flow/shape.ts';
import type { Flow, FlowFile } from '../../core/flow/types.ts';
import { isObject, own, textOf, type Json } from '../../core/json.ts';
import { parseFileJson } from '../flow-file/read.ts';
import { readFlowYaml } from '../flow-file/yaml/flow.ts';
import { parseYaml } from '../flow-file/yaml/parse.ts';
import { errors } from './errors.ts';
import { assertInside, isAtTop, isInside, type Content, type Folder, type Listing } from './folder.ts';
import { partPaths, slotsOf } from './parts.ts';

/** A flow's file with its parts filled in. `unpublished` says that its versions are kept, but cannot be called. */
export type WholeFile = FlowFile & { unpublished?: boolean };

/** One flow's file. `paths` are its own, then those of its parts. */
export type Entry = { path: string; paths: string[]; file: WholeFile; flow: Flow };
/** A flow's file that cannot be used. The failure names the file at fault, which may be a part. */
export type Broken = { path: string; id?: string; failure: Failure };

function inFile<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new FlowError(errors.inFile({ path, cause: toFailure(error) }));
  }
}

export function parsePart(path: string, text: string): Json {
  return path.endsWith('.json') ? parseFileJson(text) : parseYaml(text);
}

/** Reads a folder's flows, and each file again only when its stamp has changed. */
export class FolderReader {
  listing: Listing = {};
  private readonly contents = new Map<string, { stamp: string; content: Content }>();

  constructor(readonly folder: Folder) {}

  async refresh(): Promise<void> {
    const listing = await this.folder.list();
    if (listing === this.listing) return;
    this.listing = listing;
    for (const [path, { stamp }] of this.contents) if (stamp !== own(listing, path)) this.contents.delete(path);
  }

  forget(paths: string[]): void {
    for (const path of paths) this.contents.delete(path);
  }

  isLoaded(path: string): boolean {
    return this.contents.has(path);
  }

  async load(paths: string[]): Promise<void> {
    const wanted = [...new Set(paths)].filter((path) => own(this.listing, path) && !this.contents.has(path));
    const contents = wanted.length > 0 ? await this.folder.read(wanted) : [];
    for (const [index, path] of wanted.entries())
      this.contents.set(path, { stamp: this.listing[path] ?? '', content: contents[index] ?? null });
  }

  /** Of a file that was loaded. Null if there is none, and throws if it cannot be read. */
  textOf(path: string): string | null {
    const content = this.contents.get(path)?.content ?? null;
    if (isObject(content)) throw new FlowError(content as Failure);
    return content as string | null;
  }

  /** Those of the flows' files that exist. */
  async entries(paths: string[]): Promise<(Entry | Broken)[]> {
    await this.load(paths);
    const parsed = paths.flatMap((path): (Entry | Broken)[] => {
      try {
        return inFile(path, () => this.parse(path));
      } catch (error) {
        return [{ path, failure: toFailure(error) }];
      }
    });
    await this.load(parsed.flatMap((entry) => ('paths' in entry ? entry.paths.filter(isInside) : [])));
    return parsed.map((entry) => {
      if ('failure' in entry) return entry;
      try {
        this.fill(entry.path, entry.file);
        return entry;
      } catch (error) {
        return { path: entry.path, id: entry.flow.id, failure: toFailure(error) };
      }
    });
  }

  private parse(path: string): Entry[] {
    const text = this.textOf(path);
    if (text === null) return [];
    const file = readFlowYaml(text);
    const [flow, other] = file.flows;
    if (other || file.knowledge?.length) throw new FlowError(errors.bundle());
    if (!isAtTop(path) && !flow.published) throw new FlowError(errors.notVersion());
    return [{ path, paths: [path, ...partPaths(file)], file, flow }];
  }

  /** Puts the parts, which have been loaded, in the places of their paths. */
  fill(from: string, file: FlowFile): void {
    for (const { owner, key, type } of slotsOf(file)) {
      const path = textOf(owner[key]);
      if (!path) continue;
      inFile(from, () => assertInside(path));
      const text = inFile(path, () => this.textOf(path));
      if (text === null) throw new FlowError(errors.inFile({ path: from, cause: errors.missingPart({ path }) }));
      owner[key] = inFile(path, () => {
        const value = parsePart(path, text);
        if (!(type === 'array' ? Array.isArray : isObject)(value))
          throw new FlowError(errors.badPart({ type: typeNames[type]() }));
        checkFinite(value);
        return value;
      });
    }
  }
}
