import {
  createMcpHandler,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type CallToolResult,
  type Tool,
} from '@modelcontextprotocol/server';
import type { Context } from 'hono';
import { version } from '../../package.json';
import { mayWaitForAnswer } from '../adapters/host/needs.ts';
import { answerText } from '../core/agent/conversation.ts';
import { filesIn, isPicture, type FileValue } from '../core/files/file.ts';
import { servedName } from '../core/flow/edits/names.ts';
import { propertiesOf, requiredOf } from '../core/flow/json-schema.ts';
import { textOf, type JsonObject } from '../core/json.ts';
import type { RunRecord } from './archive.ts';
import { stopWith } from './bodies.ts';
import { errors } from './errors.ts';
import { chatProperties, inputSchema } from './openapi.ts';
import { answersIn, readOrder } from './order.ts';
import type { Admitted, Service } from './service.ts';

/** The flow as a tool, and if it may ask a question, a second tool to answer with. No tool approves: the caller is a model. */
function toolsOf({ program }: Service): [run: Tool, ...answer: Tool[]] {
  const { flow, fields, startedBy } = program.main;
  const name = servedName(flow);
  const schema = inputSchema(fields);
  const chat = startedBy === 'chat' && {
    properties: { ...chatProperties, ...propertiesOf(schema) },
    required: ['message', ...requiredOf(schema)],
  };
  const run = {
    name,
    title: flow.name,
    description: flow.description || flow.name,
    inputSchema: { ...schema, ...chat },
  } as Tool;
  const answer: Tool = {
    name: `${name.slice(0, 57)}_answer`,
    description: `Gives the user's answers to the questions that a run of ${name} waits for.`,
    inputSchema: {
      type: 'object',
      properties: {
        runId: { type: 'string' },
        answers: {
          type: 'object',
          description: 'By the id of each question, an object of its fields, or "decline" if it has `from`',
        },
      },
      required: ['runId', 'answers'],
    },
  };
  return mayWaitForAnswer(program) ? [run, answer] : [run];
}

/** Makes a server for one connection, or over HTTP for one request. It keeps nothing, so any process can take the next. */
export function mcpServers(service: Service): () => Server {
  const { program, archive } = service;
  const tools = toolsOf(service);

  async function admit(name: string, given: JsonObject): Promise<Admitted> {
    if (name !== tools[0].name)
      return service.answer(textOf(given.runId), answersIn({ answers: given.answers }), {}, false);
    const { message, files, conversationId, ...inputs } = given;
    const body = program.main.startedBy === 'chat' ? { message, files, conversationId, inputs } : { inputs: given };
    return service.start(await readOrder(program.main, body, undefined, archive.files), {});
  }

  return () => {
    const server = new Server(
      { name: 'tabloom', title: program.main.flow.name, version },
      { capabilities: { tools: {} } },
    );
    server.setRequestHandler('tools/list', () => ({ tools }));
    server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
      if (!tools.some(({ name }) => name === params.name))
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool "${params.name}".`);
      try {
        const run = await admit(params.name, (params.arguments ?? {}) as JsonObject);
        stopWith(mcpReq.signal, run);
        return await toolResult(service, await run.finish(), tools[1]?.name);
      } catch (error) {
        return { isError: true, content: [{ type: 'text', text: service.refusalFor(error).message }] };
      }
    });
    return server;
  };
}

async function toolResult(service: Service, record: RunRecord, answerTool = ''): Promise<CallToolResult> {
  const { program } = service;
  const { runId, status, output, error, conversationId, waiting } = record;
  const texts = (...lines: string[]): CallToolResult['content'] => lines.map((text) => ({ type: 'text', text }));
  if (error || status === 'cancelled') return { isError: true, content: texts((error ?? errors.stopped()).message) };
  if (status === 'waiting') {
    const questions = waiting.flatMap((each) =>
      each.type === 'question' ? { id: each.id, question: each.question, from: each.from, fields: each.fields } : [],
    );
    const asking = `Ask the user, then call ${answerTool}: ${JSON.stringify({ runId, questions })}`;
    // An approval is the owner's to give, so for this caller the work has not been done.
    return questions.length > 0
      ? { content: texts(asking) }
      : { isError: true, content: texts(errors.waits({ runId }).message) };
  }
  const carried = filesIn((await service.resultOf(record, {})).output) as (FileValue & { base64?: string })[];
  const files = carried.flatMap(({ base64, mediaType: mimeType, name, id }): CallToolResult['content'] => {
    if (base64 === undefined || !record.files?.some((file) => file.id === id)) return [];
    if (isPicture({ mediaType: mimeType })) return [{ type: 'image', data: base64, mimeType }];
    if (mimeType.startsWith('audio/')) return [{ type: 'audio', data: base64, mimeType }];
    return [
      { type: 'resource', resource: { uri: `tabloom://${id}/${encodeURIComponent(name)}`, mimeType, blob: base64 } },
    ];
  });
  const text = answerText(output, program.main.flow, program.kinds);
  if (conversationId === null) return { content: [...texts(text), ...files], structuredContent: output };
  return {
    content: [...texts(text, JSON.stringify({ conversationId })), ...files],
    structuredContent: { answer: text, conversationId },
  };
}

export function mcpOverHttp(service: Service): (c: Context) => Promise<Response> {
  const handler = createMcpHandler(mcpServers(service), {
    maxRequestBodySize: Math.floor(service.limits.bodyMb * 2 ** 20),
  });
  return (c) => handler.fetch(c.req.raw);
}
