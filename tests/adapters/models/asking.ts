import { onTestFinished } from 'vitest';
import { askModel } from '../../../src/adapters/models/ask.ts';
import type { Connection } from '../../../src/adapters/models/connection.ts';
import type { ModelRequest, Progress } from '../../../src/core/engine/host.ts';
import { toFailure } from '../../../src/core/failure.ts';
import { startModelServer, type Script } from '../../support/model-server.ts';

export const weather = {
  name: 'weather',
  description: 'Tells the weather.',
  parameters: { type: 'object', properties: { city: { type: 'string' } } },
};

export const user = (content: string) => ({ role: 'user' as const, content });
export const result = (callId: string, content = 'Sunny') => ({
  role: 'tool' as const,
  callId,
  name: 'weather',
  content,
});
export const delta = (fields: object, finish_reason: string | null = null) => ({
  choices: [{ delta: fields, finish_reason }],
});

/** What a viewer of these reports would end up showing. */
export function shown(reports: Progress[], type: 'text' | 'reasoning' = 'text') {
  return reports.reduce(
    (text, report) => (report.type === 'reset' ? '' : report.type === type ? text + report.text : text),
    '',
  );
}

export function asker(connection: Connection) {
  const reports: Progress[] = [];
  const ask = (request: Partial<ModelRequest> = {}, signal = new AbortController().signal) =>
    askModel(
      connection,
      { system: '', messages: [user('Hi')], tools: [], ...request },
      { signal, span: 'test', report: (progress) => reports.push(progress) },
    );
  const failure = (request?: Partial<ModelRequest>) =>
    ask(request).then((reply) => Promise.reject(new Error(`Answered ${JSON.stringify(reply)}`)), toFailure);
  const waits = () => reports.filter((report) => report.type === 'wait');
  return { ask, failure, reports, waits };
}

let servers = 0;

/** A scripted server for this test. Its model's name is new, as a reused port would bring back learned adjustments. */
export async function serve(script: Script, settings: Partial<Connection> = {}, cleanUp = onTestFinished) {
  const server = await startModelServer(script);
  cleanUp(() => server.close());
  const connection = { ...server.connection, model: `model-${++servers}`, ...settings };
  const body = (index = -1) => server.requests.at(index)!.body;
  return { server, connection, body, ...asker(connection) };
}
