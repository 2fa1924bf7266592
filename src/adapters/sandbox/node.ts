import { Worker } from 'node:worker_threads';
import script from './node-worker.ts?thread';
import { createSandbox } from './sandbox.ts';

/** Scripts have their own memory. Left alone, each busy worker would keep tens of megabytes for its messages. */
const resourceLimits = { maxYoungGenerationSizeMb: 3 };

export const { runCode, warmUp } = createSandbox({
  async compile() {
    const { default: dataUrl } = await import('@jitl/quickjs-ng-wasmfile-release-sync/wasm?inline');
    return WebAssembly.compile(Buffer.from(dataUrl.slice(dataUrl.indexOf(',') + 1), 'base64'));
  },
  spawn(receive) {
    // The parent's flags, such as --input-type, would change how the script is read.
    return new Worker(script, { eval: true, execArgv: [], env: {}, resourceLimits })
      .on('message', receive)
      .on('error', ({ message }) => receive({ type: 'crashed', reason: message }));
  },
});
