import { blobToBase64 } from '../base64.ts';
import type { Target } from '../references/parse.ts';
import { peek, type Scope } from '../references/resolve.ts';
import { isFile, type FileValue } from './file.ts';
import type { FileAccess } from './run-files.ts';

/** The `base64` that one node's references read. It is fetched beforehand, since resolving cannot wait. */
export class Contents {
  private readonly loaded = new Map<string, string | Error>();

  constructor(
    private readonly files: FileAccess,
    private readonly targets: readonly Target[],
  ) {}

  /** A file that cannot be read fails only the reference that comes to it. */
  async load(scope: Scope): Promise<void> {
    for (const target of this.targets) {
      const file = peek({ ...target, path: target.path.slice(0, target.path.lastIndexOf('base64')) }, scope);
      if (!isFile(file) || this.loaded.has(file.id)) continue;
      this.loaded.set(file.id, await this.files.read(file).then(blobToBase64, (error: Error) => error));
    }
  }

  of({ id }: FileValue): string | undefined {
    const content = this.loaded.get(id);
    if (content instanceof Error) throw content;
    return content;
  }
}
