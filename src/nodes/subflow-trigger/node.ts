import { defineKind } from '../../core/engine/kind.ts';
import { input } from '../input/node.ts';

export const subflowTrigger = defineKind({
  ...input,
  kind: 'subflow-trigger',
  trigger: { by: 'flow', fields: ({ fields }) => fields },
});
