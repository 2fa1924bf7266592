import { isMap, isNode, isSeq, LineCounter, parseDocument } from 'yaml';
import { FlowError, toFailure, type Failure } from '../../../core/failure.ts';
import { listFailures } from '../../../core/flow/restore.ts';
import { listOf, objectOf, tryParseJson, type Json, type Path } from '../../../core/json.ts';
import { errors } from '../errors.ts';
import { dialect } from './parse.ts';

export type Placed = { line: number; failure: Failure };

/** Gives the line of a path in YAML or JSON. For a part that is missing, that of the nearest one around it. */
export function lineFinder(text: string): (path: Path) => number {
  const lineCounter = new LineCounter();
  const { contents } = parseDocument(text, { ...dialect, lineCounter, uniqueKeys: false });
  return (path) => {
    let node: unknown = contents;
    let start = contents?.range[0] ?? 0;
    for (const step of path) {
      const pair = isMap(node) ? node.items.find(({ key }) => String(key) === String(step)) : undefined;
      node = isSeq(node) ? node.items[Number(step)] : pair?.value;
      const mark = pair ? pair.key : node;
      if (isNode(mark)) start = mark.range?.[0] ?? start;
    }
    return Math.max(1, lineCounter.linePos(start).line);
  };
}

/** The failures that `listFailures` joined. */
export function partsOf(failure: Failure): Failure[] {
  if (failure.code !== 'file.list') return [failure];
  return [failure.values.first as Failure, ...partsOf(failure.values.rest as Failure)];
}

/** The path that a failure's `place` describes, such as `stubs[0].name`. */
export function stepsOf(place: string): Path {
  const steps = place.match(/"(?:[^"\\]|\\.)*"|[^.[\]]+/g) ?? [];
  return steps.map((step) => (step.startsWith('"') ? String(tryParseJson(step) as string) : step));
}

/** Where in `data` the fault lies for which `restoreFile` refused it. */
function pathOf({ code, values }: Failure, data: Json): Path {
  if (typeof values.place === 'string') return stepsOf(values.place);
  const flows = listOf(objectOf(data).flows).map(objectOf);
  const flow = flows.findIndex(({ id, name = id }) => name === values.flow);
  const last = (list: string, wanted: Record<string, unknown>): Path => {
    const fits = (item: Json): boolean => Object.entries(wanted).every(([key, value]) => objectOf(item)[key] === value);
    return ['flows', flow, list, listOf(flows[flow]?.[list]).findLastIndex(fits)];
  };
  switch (code) {
    case 'file.badId':
    case 'file.duplicateId':
      return last('nodes', { id: values.id });
    case 'file.danglingEdge':
      return last('edges', { from: values.from, to: values.to });
    case 'file.danglingUse':
      return [...last('nodes', { id: values.node }), 'uses'];
    case 'file.duplicateFlow':
      return ['flows', flows.findLastIndex(({ id }) => id === values.id)];
    default:
      return code === 'file.newer' ? ['version'] : [];
  }
}

/** Each reason why the `data` of a text was refused, with its line. */
export function placeRefusal(error: unknown, text: string, data: Json): Placed[] {
  const lineOf = lineFinder(text);
  return partsOf(toFailure(error)).map((failure) => ({ line: lineOf(pathOf(failure, data)), failure }));
}

/** Gives what `restore` makes of a text's data, or throws its refusal with lines. */
export function withLines<T>(text: string, data: Json, restore: (data: Json) => T): T {
  try {
    return restore(data);
  } catch (error) {
    const placed = placeRefusal(error, text, data);
    throw new FlowError(
      listFailures(
        placed.map(({ line, failure }) => errors.atLine({ line, cause: failure })),
        51,
      ),
    );
  }
}
