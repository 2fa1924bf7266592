import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { packFiles, takeFiles, unpackFiles, withBase64 } from '../../../src/core/files/carry.ts';
import { isPicture, mapFiles, memoryFiles } from '../../../src/core/files/file.ts';
import { keepFile } from '../../../src/core/files/keep.ts';
import { freeName } from '../../../src/core/files/media-types.ts';
import { filesOf, RunFiles } from '../../../src/core/files/run-files.ts';

const note = new File(['hello'], 'note.txt');
const id = createHash('sha256').update('hello').digest('hex');
const value = { type: 'file', name: 'note.txt', mediaType: 'text/plain', size: 5, id } as const;

test('a file is named by its content, and typed by its name where nothing else says', async () => {
  const store = memoryFiles();
  expect(await keepFile(store, note)).toEqual(value);
  expect(await takeFiles(store, [{ name: 'note.txt', base64: btoa('hello') }])).toEqual([value]);
  expect(isPicture(await filesOf({}).add(new Blob(['<svg/>']), 'a.svg'))).toBe(false);
  expect(freeName('a.png', (name) => ['a.png', 'a (2).png'].includes(name))).toBe('a (3).png');
});

test('an id, a path, broken base64 and a file past the limit are refused by name', async () => {
  const store = memoryFiles();
  await expect(takeFiles(store, value)).rejects.toThrow('"note.txt" was never given');
  await expect(takeFiles(store, ['a.pdf'], 'scans')).rejects.toThrow('scans[0] must be a file');
  await expect(takeFiles(store, { name: 'a', base64: '%' })).rejects.toThrow('"a" is not base64');
  const huge = new File(Array(51).fill(new Blob([new Uint8Array(2 ** 20)])), 'huge.bin');
  await expect(takeFiles(store, huge)).rejects.toThrow('"huge.bin" is larger than the limit of 50 MB');
});

test('a run reads only the files that entered it', async () => {
  const store = memoryFiles();
  await keepFile(store, note);
  const files = new RunFiles(store);
  await expect(files.read(value)).rejects.toThrow('never given to this run');
  expect(await withBase64(store, { value }, files.heldIn({ value }))).toEqual({ value });
  files.admit([value]);
  expect(await (await files.read(value)).text()).toBe('hello');
  expect(await withBase64(store, { value }, files.heldIn({ value }))).toHaveProperty('value.base64', btoa('hello'));
});

test('a table holds each content once, and cannot put other bytes under an id', async () => {
  const [first, second] = [memoryFiles(), memoryFiles()];
  await keepFile(first, note);
  const table = await packFiles(first, [value, mapFiles([value], (file) => ({ ...file, name: 'copy.txt' }))]);
  expect(table).toEqual({ [id]: btoa('hello') });
  await expect(unpackFiles(second, { [id]: btoa('other') })).rejects.toThrow('damaged');
  await unpackFiles(second, table);
  expect(await (await second.get(id))?.text()).toBe('hello');
});
