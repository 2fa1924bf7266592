/**
 * `tabloom eval` on 1,000 cases. With PROMPTFOO set to that package's folder, promptfoo does the same beside it, on the
 * Node that PROMPTFOO_NODE names. It calls home, so the suite then runs in a network namespace with only loopback.
 */
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { saveFile, saveFlows, scratch, tabloom } from '../../support/command.ts';
import { chainOf, input, output } from '../../support/flows.ts';
import { offline } from '../offline.ts';
import { race, type Row } from '../row.ts';

const { PROMPTFOO: peer, PROMPTFOO_NODE: peerNode = process.execPath } = process.env;
const size = 1000;
const model = 'gpt-4o-mini';

export async function rows(): Promise<Row[]> {
  return peer ? offline(import.meta.filename) : measure();
}

function promptfoo(folder: string, baseURL: string, table: string): () => number {
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const config = {
    prompts: ['{{question}}'],
    providers: [{ id: `openai:chat:${model}`, config: { apiBaseUrl: baseURL, apiKey: 'none' } }],
    defaultTest: { assert: [{ type: 'equals', value: '{{expected}}' }] },
    tests: `file://${table}`,
  };
  const flags = ['--no-cache', '--no-table', '--no-progress-bar', '-j', '4'];
  const args = [
    join(folder, bin.promptfoo),
    'eval',
    '-c',
    saveFile(JSON.stringify(config), 'promptfoo.json'),
    ...flags,
  ];
  const env = { HOME: scratch('home'), PROMPTFOO_DISABLE_TELEMETRY: '1', PROMPTFOO_DISABLE_UPDATE: '1' };
  return () => {
    const { stdout, stderr } = spawnSync(peerNode, args, { env, encoding: 'utf8' });
    const passed = /([\d,]+) passed/.exec(stdout)?.[1];
    assert(passed, stdout + stderr);
    return Number(passed.replace(',', ''));
  };
}

async function measure(): Promise<Row[]> {
  const server = spawn(process.execPath, [...process.execArgv, join(import.meta.dirname, 'server.ts')]);
  const baseURL = String(await once(server.stdout, 'data')).trim();
  const tableOf = (count: number) =>
    saveFile(
      ['question,expected', ...Array.from({ length: count }, (_, n) => `Case ${n},Case ${n}`)].join('\n'),
      'cases.csv',
    );
  const [table, single] = [tableOf(size), tableOf(1)];
  const llm = { id: 'llm', kind: 'llm', inputs: { prompt: '{{in.question}}' }, config: { model } };
  const evaluation = { checks: [{ type: 'equals', field: 'text', value: '{{row.expected}}' }] };
  const flow = saveFlows(
    chainOf([input({ name: 'question' }), llm, output({ text: '{{llm.response}}' })], { evaluation }),
  );

  async function evaluate(cases: string, state: string, requests: number): Promise<number> {
    const run = await tabloom(['eval', flow, '--rows', cases, '--json'], {
      OPENAI_BASE_URL: baseURL,
      XDG_STATE_HOME: state,
    });
    assert.equal(run.code, 0, run.stderr);
    const [{ variants, spent }] = run.lines();
    assert.equal(spent.requests, requests);
    return variants[0].passed;
  }

  try {
    let state = scratch('state');
    const singleState = scratch('state');
    await evaluate(single, singleState, 1);
    const times = await race<string>(
      {
        ours: () => evaluate(table, (state = scratch('state')), size),
        regrade: () => evaluate(table, state, 0),
        startUp: () => evaluate(single, singleState, 0),
        ...(peer && { promptfoo: promptfoo(peer, baseURL, table) }),
      },
      { rounds: 3, warmUp: 0, check: (passed, name) => assert.equal(passed, name === 'startUp' ? 1 : size) },
    );
    const peers = peer ? { promptfoo: times.promptfoo } : undefined;
    return [
      { work: 'Evaluate 1,000 cases, start-up included', tabloom: times.ours, peers, target: peers && 5 },
      {
        work: 'Regrade them, start-up aside',
        tabloom: times.regrade - times.startUp,
        peers,
        floors: { 'start-up': times.startUp },
        target: peers && 50,
      },
    ];
  } finally {
    server.kill();
  }
}

if (process.argv[1] === import.meta.filename) console.log(JSON.stringify(await measure()));
