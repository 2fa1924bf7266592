import { createHost } from '../../adapters/host/create-host.ts';
import { bundledKnowledge } from '../../adapters/knowledge/bundled.ts';
import { runCode } from '../../adapters/sandbox/browser.ts';
import type { Host } from '../../core/engine/host.ts';
import type { FlowFile } from '../../core/flow/types.ts';

export async function pageHost(file: FlowFile): Promise<Host> {
  return createHost({
    connection: () => 'demo',
    network: { base: new URL(document.baseURI), credential: () => undefined, secrets: () => [] },
    code: runCode,
    knowledge: bundledKnowledge(file.knowledge ?? []),
    approve: async () => ({ approved: false }),
  });
}
