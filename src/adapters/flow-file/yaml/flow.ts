import { FlowError } from '../../../core/failure.ts';
import { restoreFile, serializeFile } from '../../../core/flow/restore.ts';
import type { FlowFile } from '../../../core/flow/types.ts';
import type { Json } from '../../../core/json.ts';
import { errors } from '../errors.ts';
import { checkFileSize } from '../read.ts';
import { editYaml } from './edit.ts';
import { withLines } from './lines.ts';
import { parseYaml } from './parse.ts';
import { writeYaml } from './write.ts';

/** Throws with lines. */
export function readFlowYaml(text: string): FlowFile {
  if (!text.trim()) throw new FlowError(errors.empty());
  return withLines(text, parseYaml(text), restoreFile);
}

/** Restoring adds a default last, and restoring again puts it in its place among the keys. */
function meaningOf(data: unknown): Json {
  return JSON.parse(serializeFile(restoreFile(restoreFile(data)), 0)) as Json;
}

/** A file as YAML, which opens as it was. `schema` is where its JSON Schema is. It keeps what it can of an `earlier` text. */
export function writeFlowYaml(file: FlowFile, schema: string, earlier?: string): string {
  const data = meaningOf(file);
  const text =
    (earlier && editYaml(earlier, data, meaningOf)) || writeYaml(data, `yaml-language-server: $schema=${schema}`);
  checkFileSize(new Blob([text]).size);
  return text;
}
