import { Hono, type Context } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { onDemand } from '../core/cached.ts';
import { bareIntegersIn, pathsWithin, withIntegersWritten } from '../core/integers.ts';
import { isObject } from '../core/json.ts';
import { describeApp } from '../runtime/app.ts';
import type { AppDescription, Refused, ServedTurn, StreamEvent, WaitingForOwner } from '../runtime/app/wire.ts';
import type { Caller } from './allowance.ts';
import { needsOwner, type RunRecord } from './archive.ts';
import { eventStream, parseBody, readText, stopWith } from './bodies.ts';
import type { KeptConversation } from './conversations.ts';
import { Door, type Served } from './door.ts';
import { errors } from './errors.ts';
import { answersIn, readOrder } from './order.ts';
import { Refusal } from './refusal.ts';
import { withoutQueries, type Admitted, type Service } from './service.ts';

const mostRunsListed = 100;
const pages = onDemand(() => import('./pages.ts'));
const openai = onDemand(() => import('./openai.ts'));

/** The routes of a served flow. Those that few callers use are loaded when first asked for. */
export function routesOf(service: Service): Hono<Served> {
  const { program, options, limits, archive, conversations, allowance } = service;
  const door = new Door(options);
  const mcp = onDemand(async () => (await import('./mcp.ts')).mcpOverHttp(service));
  const anyone = (c: Context<Served>): Caller => door.admit(c, true);
  const owner = (c: Context<Served>): Caller => door.admit(c, false);
  const bodyMb = ({ visitor }: Caller): number => (visitor === undefined ? limits.bodyMb : limits.visitorBodyMb);
  const streams = ({ req }: Context): boolean => req.header('accept')?.includes('text/event-stream') ?? false;

  async function respond(c: Context<Served>, run: Admitted, caller: Caller): Promise<Response> {
    stopWith(c.req.raw.signal, run);
    if (!streams(c)) {
      const result = await service.resultOf(await run.finish(), caller);
      return c.json(result as object, result.error ? 500 : 200);
    }
    const { runId, conversationId } = run;
    return eventStream(c, run, async (write) => {
      const send = (event: StreamEvent): void => write(JSON.stringify(event), event.type);
      send({ type: 'start', runId, conversationId });
      try {
        const record = await run.finish((text, append) => send({ type: 'text', text, append }));
        send({ type: 'result', ...(await service.resultOf(record, caller)) });
      } catch (error) {
        const { failure } = service.refusalFor(error);
        send({
          type: 'result',
          runId,
          conversationId,
          status: 'failed',
          error: failure,
          output: {},
          usage: null,
          waiting: [],
        });
      }
    });
  }

  async function conversationAt(c: Context<Served>): Promise<[Caller, KeptConversation]> {
    const caller = anyone(c);
    const conversation = await conversations.read(caller.visitor, c.req.param('id') ?? '');
    if (!conversation) throw new Refusal(404, errors.noConversation());
    return [caller, conversation];
  }

  /** As bare bytes, so that no browser shows a visitor's file as a page of this server. */
  async function sentFile(c: Context, holders: Pick<RunRecord, 'sent'>[]): Promise<Response> {
    const id = c.req.param('file') ?? '';
    const bytes = holders.some(({ sent }) => sent?.some((file) => file.id === id)) && (await archive.files.get(id));
    if (!bytes) throw new Refusal(404, errors.noRoute({ path: c.req.path }));
    return c.body(bytes.stream(), 200, {
      'content-type': 'application/octet-stream',
      'content-disposition': 'attachment',
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-store',
    });
  }

  const app = new Hono<Served>();
  app.use(door.outer);

  app.post('/run', async (c) => {
    const caller = anyone(c);
    await allowance.admit(caller);
    const text = await readText(c, bodyMb(caller));
    const body = parseBody(text);
    const integers = pathsWithin(bareIntegersIn(text), ['inputs']);
    if (integers.length > 0 && isObject(body.inputs))
      body.inputs = withIntegersWritten(body.inputs, program.main.fields, integers);
    const order = await readOrder(program.main, body, caller.visitor, archive.files);
    const how = { idempotencyKey: c.req.header('idempotency-key'), isWatched: streams(c) };
    return respond(c, await service.start(order, caller, how), caller);
  });
  app.post('/runs/:id/answers', async (c) => {
    const caller = anyone(c);
    await allowance.admit(caller);
    const answers = answersIn(parseBody(await readText(c, bodyMb(caller))));
    return respond(c, await service.answer(c.req.param('id'), answers, caller, caller.visitor === undefined), caller);
  });
  app.post('/runs/:id/stop', async (c) => {
    const caller = anyone(c);
    return c.json((await service.resultOf(await service.stop(c.req.param('id'), caller), caller)) as object);
  });
  app.get('/runs/:id', async (c) => {
    const caller = anyone(c);
    return c.json((await service.resultOf(await service.find(c.req.param('id'), caller), caller)) as object);
  });
  app.get('/runs/:id/files/:file', async (c) => sentFile(c, [await service.find(c.req.param('id'), anyone(c))]));
  app.get('/runs/:id/download', async (c) => {
    owner(c);
    const id = c.req.param('id');
    return c.body(await service.download(id), 200, {
      'content-type': 'application/x-ndjson',
      'content-disposition': `attachment; filename="${id}.tabloom-run.jsonl"`,
    });
  });
  app.get('/runs', async (c) => {
    owner(c);
    const records = await archive.list(mostRunsListed);
    return c.json({
      runs: records.map(({ runId, status, startedAt, asked }) => ({ runId, status, startedAt, asked })),
    });
  });
  app.get('/waiting', async (c) => {
    owner(c);
    const records = (await archive.list(0)).sort((a, b) => a.updatedAt - b.updatedAt);
    const waiting = records.flatMap((record): WaitingForOwner[] => {
      const { runId, conversationId, userId = null, asked, updatedAt } = record;
      return record.waiting
        .filter((each) => needsOwner(record, each))
        .map((each) => ({ ...each, runId, conversationId, userId, message: asked, since: updatedAt }));
    });
    return c.json({ waiting } as object);
  });

  app.get('/conversations', async (c) => {
    const { visitor } = anyone(c);
    const userId = visitor ?? c.req.query('userId');
    if (!userId) throw new Refusal(400, errors.badPart({ place: 'userId' }), 'userId');
    return c.json({ conversations: await conversations.list(visitor, userId) });
  });
  app.get('/conversations/:id', async (c) => {
    const [, { id, turns }] = await conversationAt(c);
    const shown = turns.map(({ runId, message, files, exchanges, status, answer, draft, sources }): ServedTurn => {
      return { runId, message, files, exchanges, status, answer, draft, sources: withoutQueries(sources) };
    });
    return c.json({ id, turns: shown } as object);
  });
  app.get('/conversations/:id/files/:file', async (c) => {
    const [, { turns }] = await conversationAt(c);
    return sentFile(c, turns);
  });
  app.delete('/conversations/:id', async (c) => {
    const [caller, conversation] = await conversationAt(c);
    await service.forget(conversation, caller);
    return c.body(null, 204);
  });

  app.get('/app', (c) => {
    const caller = anyone(c);
    const isVisitor = caller.visitor !== undefined;
    const description: AppDescription = {
      ...describeApp(program.main, isVisitor),
      role: isVisitor ? 'visitor' : 'owner',
      demo: options.demo ?? false,
      maxBodyBytes: bodyMb(caller) * 2 ** 20,
    };
    return c.json(description as object, 200, { 'cache-control': 'no-store' });
  });
  app.post('/v1/chat/completions', async (c) => {
    owner(c);
    return (await openai()).complete(c, service);
  });
  app.get('/v1/models', async (c) => {
    owner(c);
    return c.json({ object: 'list', data: [(await openai()).modelOf(program)] });
  });
  // Any name will do, as it does in a completion.
  app.get('/v1/models/:name', async (c) => {
    owner(c);
    return c.json((await openai()).modelOf(program) as object);
  });
  app.all('/mcp', async (c) => {
    owner(c);
    return (await mcp())(c);
  });
  app.get('/openapi.json', async (c) => {
    owner(c);
    return c.json((await import('./openapi.ts')).describeApi(program, options) as object);
  });
  app.get('/health', async (c) => {
    if (service.isClosing) throw new Refusal(503, errors.closing());
    await archive.claims.get('health');
    return c.json({ status: 'ok' });
  });
  for (const path of ['/', '/approvals'])
    app.get(path, async (c) => (await pages()).appPage(c, path === '/' ? door.origins : []));

  app.notFound(async (c) => {
    const { path, method } = c.req;
    const file = (method === 'GET' || method === 'HEAD') && (await (await pages()).pageFile(c));
    if (file) return file;
    const methods = ['GET', 'POST', 'DELETE'].filter((each) => app.router.match(each, path)[0].length > 1).join(', ');
    if (methods) c.header('allow', methods);
    return refuse(
      c,
      methods ? new Refusal(405, errors.method({ path, methods })) : new Refusal(404, errors.noRoute({ path })),
    );
  });
  app.onError((error, c) => refuse(c, service.refusalFor(error)));
  return app;
}

/** The OpenAI clients read `error.message`, `code` and `param`, so one form serves them too. */
function refuse(c: Context, { status, failure, field }: Refusal): Response {
  if (status === 401) c.header('www-authenticate', 'Bearer');
  if (status === 429 || status === 503) c.header('retry-after', status === 429 ? '60' : '1');
  const body: Refused = {
    error: { ...failure, field, ...(c.req.path.startsWith('/v1/') && { param: field ?? null }) },
  };
  return c.json(body as object, status as ContentfulStatusCode);
}
