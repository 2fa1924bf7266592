import { randomBytes } from 'node:crypto';
import JSZip from 'jszip';
import { expect, onTestFinished, test, vi } from 'vitest';
import { packFitting, unpackLink } from '../../../src/adapters/flow-file/link.ts';
import { indexInWorker } from '../../../src/adapters/knowledge/index-in-worker.ts';
import { resultGrid } from '../../../src/adapters/table/results.ts';
import { packFiles } from '../../../src/core/files/carry.ts';
import { memoryFiles } from '../../../src/core/files/file.ts';
import { keepFile } from '../../../src/core/files/keep.ts';
import { restoreFile } from '../../../src/core/flow/restore.ts';
import { limits } from '../../../src/core/limits.ts';
import { loadFlow, runFlow } from '../../../src/index.ts';
import { chainOf, fileOf, input, output } from '../../support/flows.ts';
import { serve } from '../http/loopback.ts';

test('a downloaded CSV is read from its bytes, and the error says how to get them', async () => {
  const { origin } = await serve((_request, response) =>
    response.writeHead(200, { 'content-type': 'text/csv' }).end(Buffer.from('name,n\nZoë,1\n', 'latin1')),
  );
  const run = (asFile: boolean) => {
    const get = { id: 'get', kind: 'http', config: { url: `${origin}/export`, asFile } };
    const read = {
      id: 'read',
      kind: 'document',
      inputs: { file: '{{get.body}}' },
      config: { encoding: 'windows-1252' },
    };
    return runFlow(loadFlow(fileOf(chainOf([get, read]))));
  };
  expect((await run(true)).nodes.read?.output).toMatchObject({ rows: [{ name: 'Zoë' }] });
  expect((await run(false)).error?.message).toContain('turn on "Keep the response as a file"');
});

test('a response that is kept as a file loses a credential that it echoes', async () => {
  const { origin } = await serve((_request, response) => response.end('Zoë sent open-sesame'));
  const nodes = [{ id: 'get', kind: 'http', config: { url: origin, asFile: true } }, output({ file: '{{get.body}}' })];
  const credentials = { shop: { value: 'open-sesame', origins: [origin] } };
  const { file } = (await runFlow(loadFlow(fileOf(chainOf(nodes))), { credentials })).output as any;
  expect(Buffer.from(file.base64, 'base64').toString()).toBe('Zoë sent [redacted]');
});

test('a file with neither a type nor an ending is known by its content', async () => {
  const typeOf = async (content: BlobPart, type = 'binary/octet-stream') =>
    (await keepFile(memoryFiles(), new Blob([content], { type }), 'download')).mediaType;
  const zipOf = (name: string) => new JSZip().file(name, '').generateAsync({ type: 'arraybuffer' });
  expect(await typeOf('%PDF-1.7')).toBe('application/pdf');
  expect(await typeOf(new Uint8Array([0xff, 0xd8, 0xff, 0xe0]))).toBe('image/jpeg');
  expect(await typeOf(await zipOf('word/document.xml'))).toMatch(/wordprocessingml/);
  expect(await typeOf(await zipOf('notes.txt'))).toBe('application/octet-stream');
  expect(await typeOf('%PDF-1.7', 'application/illustrator')).toBe('application/illustrator');
});

test('Knowledge gives up on a file that is still being read at the time limit', async () => {
  onTestFinished(() => void (vi.useRealTimers(), vi.unstubAllGlobals()));
  const terminate = vi.fn();
  vi.useFakeTimers();
  vi.stubGlobal('document', {});
  vi.stubGlobal(
    'Worker',
    class extends EventTarget {
      postMessage = vi.fn();
      terminate = terminate;
    },
  );
  const outcome = indexInWorker(new File([], 'slow.pdf')).catch((error) => error.message);
  await vi.advanceTimersByTimeAsync(limits.readingMs);
  expect(await outcome).toContain('"slow.pdf" was still being read after 5 minutes');
  expect(terminate).toHaveBeenCalled();
});

test.each([
  [100, true],
  [100_000, false],
])('a link to a flow with a sample of %i bytes holds it: %s', async (size, holds) => {
  const store = memoryFiles();
  const sample = await keepFile(store, new File([randomBytes(size)], 'scan.png'));
  const file = restoreFile(
    fileOf(chainOf([input({ name: 'scan', type: 'file', default: sample }, { name: 'n', default: 'x' })])),
  );
  const { packed } = await packFitting({ ...file, files: await packFiles(store, file) });
  const opened = JSON.parse(await (await unpackLink(packed)).text());
  expect(opened.flows[0].nodes[0].config.fields.map((field) => field.default)).toEqual([
    holds ? sample : undefined,
    'x',
  ]);
  expect(Object.keys(opened.files ?? {})).toEqual(holds ? [sample.id] : []);
});

test('a result cell names a file that was written by its path', () => {
  const made = { type: 'file', name: 'a.txt', mediaType: 'text/plain', size: 1, id: 'x', path: 'out/a.txt' };
  expect(resultGrid([], [{ cells: [], output: { made, other: { path: 'b' } } }])[1]).toEqual([
    'out/a.txt',
    { path: 'b' },
    '',
  ]);
});
