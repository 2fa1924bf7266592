import { answerHeader, type PassedAnswer, type PassedRequest } from '../../adapters/local/wire.ts';
import { errors as stdioErrors } from '../../adapters/stdio/errors.ts';
import { FlowError } from '../../core/failure.ts';
import { fetchLocal } from './client.ts';
import { errors } from './errors.ts';
import { currentToken } from './token.ts';

const bodiless = [204, 205, 304];

/** A `fetch` that the command makes for the page. What a flow wrote travels as data, to a fixed path. */
export async function passOn(path: '/relay' | '/mcp', to: string, init: RequestInit): Promise<Response> {
  // A Request settles the method, the body's type and the headers just as they would have left the browser.
  const request = new Request(location.origin, { method: init.method, headers: init.headers, body: init.body });
  const follow = (init.redirect ?? 'follow') === 'follow';
  const passed: PassedRequest = { to, method: request.method, headers: [...request.headers], follow };
  const head = `${JSON.stringify(passed)}\n`;
  const given = init.body ?? '';
  const body = typeof given === 'string' ? head + given : new Blob([head, await request.blob()]);
  const response = await fetchLocal(path, { method: 'POST', body, signal: init.signal });
  const written = response.headers.get(answerHeader);
  if (written === null) throw new FlowError(errors.failed({ reason: await response.text() }));
  const answer = JSON.parse(decodeURIComponent(written)) as PassedAnswer;
  if ('failure' in answer) throw new FlowError(answer.failure);
  const { status, headers, url } = answer;
  // Servers do send statuses above 599, which the constructor refuses.
  const made = new Response(bodiless.includes(status) ? null : response.body, {
    status: Math.min(status, 599),
    headers,
  });
  return Object.defineProperties(made, { url: { value: url }, status: { value: status } });
}

export async function askLocalServer(name: string, init: RequestInit): Promise<Response> {
  if (!(await currentToken())) throw new FlowError(stdioErrors.hosted({ name }));
  return passOn('/mcp', name, init);
}
