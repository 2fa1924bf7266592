import { convertPatchCat } from '../../../src/adapters/patchcat/convert.ts';

export const node = (id: string, type: string, inputs = {}, config = {}) => ({
  id,
  type,
  position: { x: 0, y: 0 },
  data: { label: id, inputs, config },
});

/** Edges are written `a>b`, or `a:handle>b`. */
export function patchCat(nodes: object[], edges = '', globalInputs = {}) {
  const links = edges
    .split(' ')
    .filter(Boolean)
    .map((edge) => {
      const [, source, sourceHandle, target] = /^([^:>]+)(?::(.+))?>(.+)$/.exec(edge)!;
      return { id: edge, source, sourceHandle, target };
    });
  return { id: 'flow', name: 'Flow', nodes, edges: links, globalInputs };
}

export const notesOf = (file: object) =>
  convertPatchCat(file).notes.map(({ values }: any) => values.note.code.replace('patchcat.', ''));
