import { createNodeHost } from '../../src/adapters/host/node-host.ts';
import { Recorder, type Playback } from '../../src/runtime/recording/recorder.ts';
import type { Host } from '../../src/core/engine/host.ts';
import { runProgram, type RunOptions } from '../../src/core/engine/run.ts';
import { Trace } from '../../src/core/engine/trace.ts';
import { loadFlow } from '../../src/index.ts';
import { fileOf } from './flows.ts';

/** The real Host, with some effects replaced. Without a replacement, HTTP fails rather than going out. */
export function hostWith(effects: Partial<Host> = {}): Host {
  const http = () => Promise.reject(new Error('No request was expected.'));
  return { ...createNodeHost(fileOf() as any, {}), http, ...effects };
}

/** An `http` effect that notes its requests. A number is a status; anything else is the body of a 200. */
export function fakeHttp(answer: (request: any, index: number) => any = (_request, index) => ({ index })) {
  const requests: any[] = [];
  const http: Host['http'] = async (request) => {
    const given = await answer(request, requests.push(request) - 1);
    return typeof given === 'number'
      ? { status: given, headers: {}, body: null }
      : { status: 200, headers: {}, body: given };
  };
  return Object.assign(http, { requests });
}

export const request = (id: string, config: object = {}, more: object = {}) => ({
  id,
  kind: 'http',
  config: { url: `https://shop.test/${id}`, ...config },
  ...more,
});

/** Runs a flow through a Recorder. */
export async function recorded(
  flow: object,
  host: Host,
  { source, ...options }: Omit<RunOptions, 'host'> & { source?: Playback } = {},
) {
  const recorder = new Recorder(host, source);
  const trace = new Trace();
  const result = await runProgram(loadFlow(fileOf(flow)), {
    ...options,
    host: recorder.host,
    onEvent: (event) => trace.add(recorder.mark(event)),
  });
  const reused = [...trace.spans.values()].filter(({ ending }) => ending?.reused).map(({ key }) => key);
  return { ...result, output: result.output as any, entries: recorder.entries, trace, reused };
}
