/* In a folder, what is bulky has a file of its own, and the flow's file has that file's path in its place. */
import type { Failure } from '../../core/failure.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import { isObject, listOf, objectOf, textOf, type JsonObject } from '../../core/json.ts';
import { errors } from './errors.ts';

/** A place that may hold a path for its value. The part's file is named after `title` and ends in `ending`. */
export type Slot = { owner: JsonObject; key: string; title: string; ending: string; type: 'array' | 'object' };

export function slotsOf(file: FlowFile): Slot[] {
  const [{ tests = [], evaluation }] = file.flows;
  const recordings = tests.flatMap((test) =>
    listOf(test.turns)
      .filter(isObject)
      .map((owner, turn): Slot => {
        const title = `${textOf(test.name)} ${turn > 0 ? turn + 1 : ''}`;
        return { owner, key: 'entries', title, ending: '.recording.json', type: 'array' };
      }),
  );
  return [
    ...recordings,
    { owner: objectOf(evaluation), key: 'cases', title: 'cases', ending: '.yaml', type: 'array' },
    { owner: file as JsonObject, key: 'files', title: 'files', ending: '.json', type: 'object' },
  ];
}

/** The paths of the parts that a file lacks. */
export function partPaths(file: FlowFile): string[] {
  return slotsOf(file).flatMap(({ owner, key }) => textOf(owner[key]) || []);
}

/** For a file that was taken from its folder alone: it loses what needs its parts, and a note says so. */
export function withoutParts(file: FlowFile): { file: FlowFile; notes: Failure[] } {
  const [path] = partPaths(file);
  if (path === undefined) return { file, notes: [] };
  const [flow] = file.flows;
  const isWhole = (test: JsonObject): boolean => listOf(test.turns).every((turn) => !textOf(objectOf(turn).entries));
  if (flow.tests) flow.tests = flow.tests.filter(isWhole);
  for (const { owner, key } of slotsOf(file)) if (textOf(owner[key])) delete owner[key];
  return { file, notes: [errors.leftBehind({ folder: path.replace(/\/.*/, '') })] };
}
