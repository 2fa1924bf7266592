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

/** A file of any name, from the disk, a drop or a picker. One that came alone loses the parts kept beside it. */
export async function readFlowFile(blob: Blob): Promise<ReadFile> {
  checkFileSize(blob.size);
  const text = textOfFile(await blob.arrayBuffer());
  const read = await readFlowText(text);
  return isYaml(text) ? (await import('../folder/parts.ts')).withoutParts(read.file) : read;
}

/** Text that opens with a brace is JSON. Other text is a flow in YAML if it has one of a file's keys. */
export function isYaml(text: string): boolean {
  return !/^\s*\{/.test(text) && /^(?:["']?(?:format|flows)["']? *:| +format: *["']?tabloom)/m.test(text);
}

export async function parseFlowText(text: string): Promise<Json> {
  return isYaml(text) ? (await import('./yaml/parse.ts')).parseYaml(text) : parseFileJson(text);
}

export async function readFlowText(text: string): Promise<ReadFile> {
  if (!isYaml(text)) return readFlowData(parseFileJson(text));
  return { file: (await import('./yaml/flow.ts')).readFlowYaml(text), notes: [] };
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

export function decodeUtf8(bytes: ArrayBuffer | Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new FlowError(errors.notUtf8());
  }
}

export function textOfFile(bytes: ArrayBuffer | Uint8Array): string {
  if (isBinary(bytes)) throw new FlowError(errors.notFlow());
  try {
    return decodeUtf8(bytes);
  } catch (error) {
    // In any encoding, JSON has its opening brace among the first bytes, and YAML the name of its format.
    const start = String.fromCharCode(...new Uint8Array(bytes.slice(0, 256)).filter(Boolean));
    throw /^[^]{0,63}\{|tabloom/.test(start) ? error : new FlowError(errors.notFlow());
  }
}

/** Throws if git has left its marks in the text. */
export function assertMerged(text: string): void {
  const mark = /(?<=^|\n)(?:<{7}|>{7})[ \r\n]/.exec(text);
  if (mark) throw new FlowError(errors.conflict({ line: text.slice(0, mark.index).split('\n').length }));
}

export function parseFileJson(text: string): Json {
  if (!text.trim()) throw new FlowError(errors.empty());
  try {
    return parseJson(text);
  } catch (error) {
    if (error instanceof RangeError) throw new FlowError(fileErrors.tooDeep({ limit: limits.jsonDepth }));
    assertMerged(text);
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
