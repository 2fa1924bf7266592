import engineUrl from '@jitl/quickjs-ng-wasmfile-release-sync/wasm?url';
import type { FromWorker } from './protocol.ts';
import { createSandbox } from './sandbox.ts';

export const { runCode, warmUp } = createSandbox({
  // Not compileStreaming, which fails on a static host that gives .wasm the wrong type.
  compile: async () => WebAssembly.compile(await (await fetch(engineUrl)).arrayBuffer()),
  spawn(receive) {
    const worker = new Worker(new URL('./browser-worker.ts', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => receive(data);
    worker.onerror = ({ message }) => receive({ type: 'crashed', reason: message || 'Worker' });
    return worker;
  },
});
