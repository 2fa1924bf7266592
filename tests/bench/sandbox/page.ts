/** Races the sandbox against the usual ways of running a script in a page. */
import variant from '@jitl/quickjs-ng-wasmfile-release-sync';
import { newQuickJSWASMModuleFromVariant } from 'quickjs-emscripten-core';
import { runCode } from '../../../src/adapters/sandbox/browser.ts';
import { race } from '../row.ts';

const quickJs = await newQuickJSWASMModuleFromVariant(variant);
const wrap = (code: string) => `(async (inputs) => { ${code} })`;

const ways = {
  async ours(code, inputs) {
    const context = { signal: new AbortController().signal, span: 'bench', report() {} };
    return (await runCode({ code, inputs, timeoutMs: 60_000 }, context)).value;
  },

  async 'a new Worker'(code, inputs) {
    const url = URL.createObjectURL(new Blob([`onmessage = ({ data }) => ${wrap(code)}(data).then(postMessage)`]));
    const worker = new Worker(url);
    worker.postMessage(inputs);
    const value = await new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
    worker.terminate();
    URL.revokeObjectURL(url);
    return value;
  },

  /** On the page's own thread, so it pays for no messages. */
  'a new QuickJS runtime'(code, inputs) {
    const context = quickJs.newContext();
    const text = context.newString(JSON.stringify(inputs));
    context.setProp(context.global, 'given', text);
    const promise = context.unwrapResult(context.evalCode(`${wrap(code)}(JSON.parse(given)).then(JSON.stringify)`));
    context.runtime.executePendingJobs();
    const result = context.unwrapResult(context.getPromiseState(promise));
    const value = JSON.parse(context.getString(result));
    for (const owned of [result, promise, text, context]) owned.dispose();
    return value;
  },
};

/** The milliseconds a call of each way. */
async function measure({ code, rowCount = 0, calls = 1, rounds = 15 }) {
  const rows = Array.from({ length: rowCount }, (_, id) => ({
    id,
    name: `Customer ${id}`,
    total: (id % 997) * 1.25,
    paid: id % 3 > 0,
  }));
  const contenders = Object.entries(ways).map(([name, run]) => [
    name,
    async () => {
      const values = [];
      for (let n = 0; n < calls; n++) values.push(await run(code, { n, rows }));
      return values;
    },
  ]);
  let expected: string | undefined;
  const check = (values, name) => {
    if (JSON.stringify(values) !== (expected ??= JSON.stringify(values))) throw new Error(`${name} did other work`);
  };
  const times = await race(Object.fromEntries(contenders), { rounds, warmUp: Math.ceil(rounds / 3), check });
  return Object.fromEntries(Object.entries(times).map(([name, ms]) => [name, ms / calls]));
}

Object.assign(window, { measure });
