import { own } from '../../../core/json.ts';
import { codeNode } from '../draft.ts';
import type { Converted, Step } from '../step.ts';
import { at, toScript, type View } from '../view.ts';

const valueNames = {
  first_available: ['promptText', 'output', 'result', 'response', 'finalResult'],
  merge_all: ['promptText', 'output', 'result', 'response'],
  wait_all: ['output', 'result', 'response'],
};

export function convertAggregator(step: Step): Converted {
  const written = step.text('mode');
  const mode = written === 'merge_all' || written === 'wait_all' ? written : 'first_available';
  const viewOf = (value: View): View => ({
    fields: { mode: { value: mode }, result: value, output: value, [step.text('outputKey') || 'result']: value },
  });
  const sources = (step.stage?.links ?? []).map(({ from }, index) => {
    const node = step.node.incoming[index]!.from;
    const { stage, view } = step.conversion.done.get(node)!;
    // An edge without a handle comes from the node that joins a condition's ports.
    return { id: node.id, via: from.id, wrapped: from !== stage, view, values: candidates(view, valueNames[mode]) };
  });
  if (sources.length === 0)
    return { body: codeNode(`return ${mode === 'first_available' ? 'null' : '{}'};`), view: viewOf(at()) };

  const [path, ...others] = sources.map(({ values: [value], wrapped }) =>
    !wrapped && value && 'at' in value && value.sure && !value.asText ? value.at : undefined,
  );
  if (mode === 'first_available' && path && others.every((other) => other?.join() === path.join())) {
    return { body: { kind: 'aggregator', config: { mode: 'first' } }, view: viewOf(at('result', ...path)) };
  }

  const live = step.before('sources', { kind: 'aggregator', config: { mode: 'object' } });
  const readers = sources.map(({ id, via, wrapped, view, values }) => {
    const value = [...values, view].map((part) => `(${toScript(part)})`).join(' ?? ');
    return `  [${JSON.stringify(id)}, ${JSON.stringify(via)}, (${wrapped ? '{ result: output }' : 'output'}) => ${value}],\n`;
  });
  const result = {
    first_available: 'ran[0][1]',
    merge_all: 'Object.fromEntries(ran)',
    wait_all: 'Object.fromEntries([...sources.map(([id]) => [id, null]), ...ran])',
  }[mode];
  const code = `const sources = [\n${readers.join('')}];
const ran = sources
  .filter(([, node]) => Object.hasOwn(inputs.live, node))
  .map(([id, node, valueOf]) => [id, valueOf(inputs.live[node])]);
return ${result};`;
  return { body: codeNode(code, { live: live('result') }), view: viewOf(at()) };
}

/** The outputs that may be a source's value, in PatchCat's order. */
function candidates(view: View, names: string[]): View[] {
  const { fields = {}, rest } = 'fields' in view ? view : { rest: 'at' in view ? view.at : undefined };
  return names.flatMap(
    (name): View | View[] => own<View>(fields, name) ?? (rest ? [{ at: [...rest, name], sure: false }] : []),
  );
}
