/** A large file through ten nodes, beside the same flow with a small one and the hash that storing it needs. */
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { createHost } from '../../../src/adapters/host/create-host.ts';
import { runProgram } from '../../../src/core/engine/run.ts';
import { memoryFiles, type FileStore } from '../../../src/core/files/file.ts';
import { idOf, keepFile } from '../../../src/core/files/keep.ts';
import { Program } from '../../../src/core/flow/program.ts';
import { restoreFile } from '../../../src/core/flow/restore.ts';
import { kinds } from '../../../src/nodes/kinds.ts';
import { chainOf, input, output, subflowOf } from '../../support/flows.ts';
import { race, type Row } from '../row.ts';

const field = { name: 'doc', type: 'file' };
const steps = Array.from({ length: 10 }, (_, index) => ({
  id: `n${index}`,
  kind: 'subflow',
  config: { subflowId: 'pass' },
  inputs: { doc: index === 0 ? '{{in.doc}}' : `{{n${index - 1}.doc}}` },
}));
const flows = [
  chainOf([input(field), ...steps, output({ doc: '{{n9.doc}}' })]),
  subflowOf('pass', [field], [], { doc: '{{start.doc}}' }),
];

export async function rows(): Promise<Row[]> {
  const program = new Program(restoreFile({ format: 'tabloom', version: 2, flows }), kinds);
  const [large, small] = [20 * 2 ** 20, 20].map((size) => new File([randomBytes(size)], 'scan.bin'));
  const memory = memoryFiles();
  let moved = 0;
  const files: FileStore = {
    put: (id, bytes) => ((moved += bytes.size), memory.put(id, bytes)),
    get: (id) => memory.get(id).then((bytes) => ((moved += bytes?.size ?? 0), bytes)),
  };
  // The flow reaches nothing outside itself.
  const host = createHost({ files } as Parameters<typeof createHost>[0]);
  let traced = 0;
  async function pass(doc: Awaited<ReturnType<typeof keepFile>>): Promise<void> {
    traced = 0;
    const result = await runProgram(program, {
      host,
      inputs: { doc },
      onEvent: (event) => (traced += JSON.stringify(event).length),
    });
    assert.deepEqual(result.files, [doc]);
  }

  const big = await keepFile(files, large);
  await pass(big);
  const [copies, kilobytes] = [moved / large.size, traced / 1024];
  const tiny = await keepFile(files, small);
  const passing = await race({ big: () => pass(big), tiny: () => pass(tiny) }, { rounds: 51, warmUp: 20 });
  const storing = await race({ keep: () => keepFile(memoryFiles(), large), hash: () => idOf(large) });
  return [
    {
      work: 'A 20 MB file through ten nodes: times stored or read',
      unit: '×',
      tabloom: copies,
      target: { text: 'once', met: copies === 1 },
    },
    { work: 'Its whole trace', unit: 'kB', tabloom: kilobytes },
    { work: 'That run', tabloom: passing.big, floors: { 'a 20-byte file': passing.tiny } },
    { work: 'Storing the file', tabloom: storing.keep, floors: { 'SHA-256 alone': storing.hash } },
  ];
}
