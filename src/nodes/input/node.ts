import * as z from 'zod/mini';
import { defineKind } from '../../core/engine/kind.ts';
import { bindFields, fieldFindings, fieldList } from '../../core/flow/fields.ts';

export const input = defineKind({
  kind: 'input',
  config: z.object({ fields: z._default(fieldList, []) }),
  trigger: { by: 'person', fields: ({ fields }) => fields },
  outputs: ({ config }) => config.fields,
  problems: ({ config, node }) => fieldFindings(config.fields, node.name),
  run: ({ config, start, plan }) => bindFields(config.fields, start.inputs, plan.flow.name),
});
