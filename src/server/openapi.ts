import { userField } from '../core/engine/state.ts';
import { takesFiles } from '../core/files/file.ts';
import { propertiesOf, toSchema } from '../core/flow/json-schema.ts';
import type { Program } from '../core/flow/program.ts';
import type { Field } from '../core/flow/types.ts';
import type { JsonObject } from '../core/json.ts';
import type { HandlerOptions } from './options.ts';

const text = { type: 'string' };
const upload = { type: 'object', properties: { name: text, mediaType: text, base64: text }, required: ['base64'] };

/** The fields as a caller writes them, which for a file is its content. */
export function inputSchema(fields: readonly Field[]): JsonObject {
  const schema = toSchema(fields);
  const files = fields
    .filter(takesFiles)
    .map(({ name, type, description }) => [
      name,
      { ...(type === 'file' ? upload : { type: 'array', items: upload }), ...(description && { description }) },
    ]);
  return {
    ...schema,
    properties: { ...propertiesOf(schema), ...Object.fromEntries(files) },
    additionalProperties: false,
  };
}

/** What a chat takes beside its fields. */
export const chatProperties = {
  message: { ...text, description: 'What the user says' },
  files: { type: 'array', items: upload, description: 'Attached to the message' },
  conversationId: { ...text, description: 'From an earlier result, to go on with that conversation' },
};

/** `GET /openapi.json`. */
export function describeApi({ main }: Program, { token }: HandlerOptions): JsonObject {
  const json = (schema: JsonObject): JsonObject => ({ 'application/json': { schema } });
  const reply = (description: string, name: string): JsonObject => ({
    description,
    content: json({ $ref: `#/components/schemas/${name}` }),
  });
  const refused = { default: reply('The request was refused', 'Refused') };
  const results = { 200: reply('The run as it stands', 'Result'), ...refused };
  const runs = { ...results, 500: reply('The run failed', 'Result') };
  const fileIn = ['id', 'file'].map((name) => ({ name, in: 'path', required: true, schema: text }));
  const plain = (operationId: string, summary: string): JsonObject => ({
    operationId,
    summary,
    responses: { 200: { description: summary }, ...refused },
  });
  const id = [{ name: 'id', in: 'path', required: true, schema: text }];
  const inputs = inputSchema(main.fields);
  const required = main.startedBy === 'chat' ? ['message'] : [];
  if (inputs.required) required.push('inputs');
  const body = (properties: JsonObject, needed: string[]): JsonObject => ({
    required: true,
    content: json({ type: 'object', properties, required: needed, additionalProperties: false }),
  });
  const failure = { code: text, message: text };
  return {
    openapi: '3.1.0',
    info: { title: main.flow.name, description: main.flow.description ?? '', version: String(main.flow.version ?? 1) },
    ...(token !== undefined && { security: [{ token: [] }] }),
    paths: {
      '/run': {
        post: {
          operationId: 'run',
          summary: main.flow.description || `Run ${main.flow.name}`,
          description: 'With `Accept: text/event-stream`, the events are `start`, `text` and `result`.',
          parameters: [
            { name: 'Idempotency-Key', in: 'header', schema: text, description: 'Requests with one key run once' },
          ],
          requestBody: body({ inputs, ...chatProperties, [userField]: text }, required),
          responses: runs,
        },
      },
      '/runs': { get: plain('listRuns', 'The latest runs') },
      '/runs/{id}': {
        parameters: id,
        get: { operationId: 'getRun', summary: 'A run as it stands', responses: results },
      },
      '/runs/{id}/answers': {
        parameters: id,
        post: {
          operationId: 'answer',
          summary: 'Go on with a waiting run',
          requestBody: body({ answers: { type: 'object', additionalProperties: { type: 'object' } } }, ['answers']),
          responses: runs,
        },
      },
      '/runs/{id}/stop': { parameters: id, post: { operationId: 'stop', summary: 'Stop a run', responses: results } },
      '/runs/{id}/download': { parameters: id, get: plain('download', 'A run as a file that the editor imports') },
      '/runs/{id}/files/{file}': { parameters: fileIn, get: plain('getRunFile', 'A file that was sent to a run') },
      '/waiting': { get: plain('listWaiting', 'What only the owner may answer') },
      '/conversations': {
        parameters: [{ name: userField, in: 'query', required: true, schema: text }],
        get: plain('listConversations', 'A user’s latest conversations'),
      },
      '/conversations/{id}': {
        parameters: id,
        get: plain('getConversation', 'A conversation’s turns'),
        delete: {
          operationId: 'deleteConversation',
          responses: { 204: { description: 'It is forgotten' }, ...refused },
        },
      },
      '/conversations/{id}/files/{file}': {
        parameters: fileIn,
        get: plain('getConversationFile', 'A file that was sent in a conversation'),
      },
      '/health': { get: { ...plain('health', 'The server and its store are up'), security: [] } },
    },
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas: {
        Result: {
          type: 'object',
          required: ['runId', 'status', 'output', 'error', 'usage', 'conversationId', 'waiting'],
          properties: {
            runId: text,
            status: { enum: ['running', 'succeeded', 'failed', 'cancelled', 'waiting', 'interrupted'] },
            output: { type: 'object' },
            answer: text,
            draft: text,
            sources: { type: 'array', items: { type: 'object' } },
            error: { type: ['object', 'null'], properties: failure },
            usage: { type: ['object', 'null'] },
            conversationId: { type: ['string', 'null'] },
            waiting: {
              type: 'array',
              items: { type: 'object', properties: { id: text, type: { enum: ['question', 'approval'] } } },
            },
          },
        },
        Refused: { type: 'object', properties: { error: { type: 'object', properties: { ...failure, field: text } } } },
      },
    },
  };
}
