import * as z from 'zod/mini';
import { fileSchema, nodeSchema } from '../../core/flow/schema.ts';
import { jsonObject } from '../../core/flow/shape.ts';
import { kinds } from '../../nodes/kinds.ts';

/** The JSON Schema of a flow file, each kind's settings included. The build ships it as tabloom.schema.json. */
export function fileJsonSchema(): object {
  const convert = (schema: z.core.$ZodType, override?: z.core.ToJSONSchemaParams['override']): object => {
    const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, {
      io: 'input',
      unrepresentable: 'any',
      override(context) {
        if (context.zodSchema === (jsonObject as z.core.$ZodType)) context.jsonSchema.type = 'object';
        override?.(context);
      },
    });
    return rest;
  };
  const settings = [...kinds.values()].map(({ kind, config }) => ({
    if: { properties: { kind: { const: kind } } },
    // oxlint-disable-next-line unicorn/no-thenable -- a keyword of JSON Schema
    then: { properties: { config: convert(config) } },
  }));
  return {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    title: 'Tabloom flow file',
    ...convert(fileSchema, ({ zodSchema, jsonSchema }) => {
      if (zodSchema === (nodeSchema as z.core.$ZodType)) Object.assign(jsonSchema, { allOf: settings });
    }),
  };
}
