import { defineKind } from '../../core/engine/kind.ts';
import { output } from '../output/node.ts';

export const subflowOutput = defineKind({ ...output, kind: 'subflow-output' });
