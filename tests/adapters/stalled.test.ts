import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, onTestFinished, test } from 'vitest';
import { agent, flowOf } from '../support/flows.ts';
import { stall, startModelServer } from '../support/model-server.ts';
import { run } from '../support/run.ts';

setFlagsFromString('--expose-gc');
const collectGarbage: () => void = runInNewContext('gc');

// Node holds a request's link to its signal weakly, and with some options nothing else keeps it alive.
test.each(['model', 'http'])(
  'a stalled %s response times out and closes, after garbage collection too',
  async (kind) => {
    const server = await startModelServer(() => stall());
    const collecting = setInterval(collectGarbage, 50);
    onTestFinished(() => (clearInterval(collecting), server.close()));
    const http = { id: 'h', kind, config: { url: `${server.baseURL}/chat/completions`, timeoutMs: 600 } };
    const connection = { ...server.connection, idleTimeoutMs: 600, maxRetries: 0 };
    const result = await run(flowOf([kind === 'http' ? http : agent([])]), {
      connection,
      signal: AbortSignal.timeout(10_000),
    });
    expect(result.status).toBe('failed');
    await expect.poll(() => server.load.open).toBe(0);
  },
);
