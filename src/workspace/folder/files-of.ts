import { exportJson } from '../../adapters/flow-file/write.ts';
import { editYaml } from '../../adapters/flow-file/yaml/edit.ts';
import { writeFlowYaml } from '../../adapters/flow-file/yaml/flow.ts';
import { writeYaml } from '../../adapters/flow-file/yaml/write.ts';
import { isAtTop, schemaPath, type FileChange } from '../../adapters/folder/folder.ts';
import { slotsOf } from '../../adapters/folder/parts.ts';
import { parsePart, type Entry, type FolderReader, type WholeFile } from '../../adapters/folder/reader.ts';
import { packFiles } from '../../core/files/carry.ts';
import { fileVersion } from '../../core/flow/schema.ts';
import type { Flow } from '../../core/flow/types.ts';
import { sameJson, type Json } from '../../core/json.ts';
import { pageFiles } from '../../storage/files.ts';
import { saveName } from '../download.ts';
import { numberOf } from '../library/incoming.ts';
import { draftEntry, withoutLaidOut, type Side } from './sides.ts';

export const fileOf = (flow: Flow): WholeFile => ({ format: 'tabloom', version: fileVersion, flows: [flow] });

function firstFree(wanted: string, isFree: (name: string) => boolean): string {
  let name = wanted;
  for (let count = 2; !isFree(name); count++) name = `${wanted}-${count}`;
  return name;
}

/** A file's name follows its flow's, unless somebody has given it another. */
function nameFor({ name }: Flow, earlier: Entry | undefined, others: string[]): string {
  const was = earlier?.path.replace(/\.tabloom\.yaml$/, '');
  const [before, wanted] = [earlier && saveName(earlier.flow.name), saveName(name)];
  if (was && (before === wanted || (was !== before && was.replace(/-\d+$/, '') !== before))) return was;
  return firstFree(wanted, (free) => !others.some((path) => path.startsWith(`${free}.tabloom`)));
}

function partText(path: string, value: Json, earlier: string | null): string {
  if (earlier !== null && sameJson(parsePart(path, earlier), value)) return earlier;
  if (path.endsWith('.json')) return exportJson(value);
  return (earlier && editYaml(earlier, value)) || writeYaml(value);
}

/**
 * The files that hold a side, by path, the draft's last. `entries` are the flow's files as they are, and `own` the
 * paths that it may write over. What has not changed keeps its text.
 */
async function filesOf(
  side: Side,
  entries: Entry[],
  own: Set<string>,
  reader: FolderReader,
): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  // Some disks do not tell capitals from small letters.
  const others = Object.keys(reader.listing).flatMap((path) => (own.has(path) ? [] : path.toLowerCase()));
  const earlier = draftEntry(entries);
  const single = earlier ? undefined : entries.find(({ path }) => isAtTop(path));
  const name = nameFor(side.draft, earlier ?? single, others);
  const beside = (title: string, ending: string): string => {
    const pathOf = (stem: string): string => `${name}.tabloom/${stem}${ending}`;
    return pathOf(firstFree(title, (stem) => !files.has(pathOf(stem)) && !others.includes(pathOf(stem).toLowerCase())));
  };
  const textOf = (path: string | undefined): string | null => (path && own.has(path) ? reader.textOf(path) : null);

  for (const flow of side.versions) {
    const was = entries.find((entry) => entry.flow.published && numberOf(entry.flow) === numberOf(flow));
    const text = writeFlowYaml(
      await withParts(fileOf(flow), `v${numberOf(flow)} `),
      `../${schemaPath}`,
      textOf(was?.path) ?? undefined,
    );
    files.set(beside(`v${numberOf(flow)}`, '.tabloom.yaml'), text);
  }
  const draft = fileOf(await withoutLaidOut(side.draft, (earlier ?? single)?.flow));
  if (side.versions.length > 0 && !side.published) draft.unpublished = true;
  const text = writeFlowYaml(
    await withParts(draft, ''),
    `./${schemaPath}`,
    textOf((earlier ?? single)?.path) ?? undefined,
  );
  return files.set(`${name}.tabloom.yaml`, text);

  /** A copy of the file with paths for its parts, which join `files`. */
  async function withParts(whole: WholeFile, prefix: string): Promise<WholeFile> {
    const packed = await packFiles(pageFiles, whole.flows);
    const file = JSON.parse(
      JSON.stringify({ ...whole, files: Object.keys(packed).length > 0 ? packed : undefined }),
    ) as WholeFile;
    for (const { owner, key, title, ending } of slotsOf(file)) {
      const value = owner[key];
      if (!value || typeof value !== 'object' || Object.keys(value).length === 0) continue;
      const path = beside(saveName(prefix + title), ending);
      const before = [...own].find((each) => !isAtTop(each) && each.endsWith(path.slice(path.indexOf('/'))));
      files.set(path, partText(path, value, textOf(before)));
      owner[key] = path;
    }
    return file;
  }
}

/** What makes a flow's files hold a side, or with none deletes them. `files` are all that it has afterwards. */
export async function changesFor(
  side: Side | undefined,
  entries: Entry[],
  own: Set<string>,
  reader: FolderReader,
): Promise<{ files: Map<string, string>; changes: FileChange[] }> {
  const files = side ? await filesOf(side, entries, own, reader) : new Map<string, string>();
  const changes = [...new Set([...files.keys(), ...own])]
    .map((path) => ({ path, was: own.has(path) ? reader.textOf(path) : null, text: files.get(path) ?? null }))
    .filter(({ was, text }) => was !== text);
  return { files, changes };
}
