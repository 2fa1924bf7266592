import { FlowError, type Failure } from '../../core/failure.ts';
import { isBinary } from '../../core/files/media-types.ts';
import { fileErrors } from '../../core/flow/errors.ts';
import { restoreFile } from '../../core/flow/restore.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import { isObject, parseJson, type Json, parseWithNumbers } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { convertPatchCat, isPatchCat } from '../patchcat/convert.ts';
import { carriedSecrets } from '../secrets/new-credential.ts';
import { errors } from './errors.ts';

export interface ReadFile {
  file: FlowFile;
  /** What could not be carried over from another product's format. */
  notes: Failure[];
}

export function checkFileSize(bytes: number): void {
  if (bytes <= limits.fileBytes) return;
  const megabytes = (count: number): number => Math.ceil((count / 2 ** 20) * 10) / 10;
  throw new FlowError(errors.tooLarge({ size: megabytes(bytes), limit: megabytes(limits.fileBytes) }));
}

/** A file of any name, from the disk, a drop or a picker. */
export async function readFlowFile(blob: Blob): Promise<ReadFile> {
  checkFileSize(blob.size);
  const bytes = await blob.arrayBuffer();
  if (isBinary(bytes)) throw new FlowError(errors.notFlow());
  return readFlowData(parseFileText(decode(bytes)));
}

export function readFlowData(data: unknown): ReadFile {
  if (isPatchCat(data)) {
    const { file: converted, notes, secrets } = convertPatchCat(data);
    const file = restoreFile(converted);
    carriedSecrets.set(file, secrets);
    return { file, notes };
  }
  if (isObject(data) && data.format !== 'tabloom') {
    const product =
      'connections' in data && 'nodes' in data ? 'n8n' : 'app' in data && 'kind' in data ? 'Dify' : undefined;
    if (product) throw new FlowError(errors.foreign({ product }));
  }
  return { file: restoreFile(data), notes: [] };
}

export function decode(bytes: ArrayBuffer): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    // Any encoding of JSON has its opening brace among the first bytes.
    throw new FlowError(new Uint8Array(bytes.slice(0, 64)).includes(0x7b) ? errors.notUtf8() : errors.notFlow());
  }
}

function parseFileText(text: string): Json {
  if (!text.trim()) throw new FlowError(errors.empty());
  try {
    return parseJson(text);
  } catch (error) {
    if (error instanceof RangeError) throw new FlowError(fileErrors.tooDeep({ limit: limits.jsonDepth }));
    // Dify exports YAML.
    const isDify = /^kind: *['"]?app\b/m.test(text);
    if (isDify) throw new FlowError(errors.foreign({ product: 'Dify' }));
    throw new FlowError(text.includes('{') ? explainSyntax(text.trimEnd()) : errors.notFlow());
  }
}

/** Engines word their JSON errors differently and often omit the place. This parser always gives it. */
function explainSyntax(text: string): Failure {
  let position = 0;
  try {
    parseWithNumbers(text);
  } catch (error) {
    position = Number(/position (\d+)/.exec((error as Error).message)?.[1] ?? 0);
  }
  const before = text.slice(0, position);
  const line = before.split('\n').length;
  if (position >= text.length) return errors.truncated({ line });
  const near = JSON.stringify(text.slice(position, position + 30));
  return errors.notJson({ line, column: position - before.lastIndexOf('\n'), near });
}
