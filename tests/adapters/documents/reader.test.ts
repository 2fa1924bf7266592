import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openArchive } from '../../../src/adapters/documents/archive.ts';
import { documentText } from '../../../src/adapters/documents/document.ts';
import { markdownTable } from '../../../src/adapters/documents/markdown.ts';
import { reader } from '../../../src/adapters/documents/node.ts';

const sample = (name: string) => new File([readFileSync(new URL(`samples/${name}`, import.meta.url))], name);

test('a thread reads files, draws pages, and passes on why it refuses one', async () => {
  expect(documentText(await reader.read(sample('table.pdf')))).toContain('Cashback');
  expect(documentText(await reader.read(sample('struck.docx')))).toContain('60 days');
  const euros = new File([Buffer.from([0x80, 0x35])], 'a.txt');
  expect(documentText(await reader.read(euros, { encoding: 'windows-1252' }))).toBe('€5');
  const [image] = await reader.pageImages(sample('table.pdf'), [1]);
  expect(Array.from(image.subarray(0, 3))).toEqual([0xff, 0xd8, 0xff]);
  await expect(reader.read(new File(['%PDF-1.4'], 'cut.pdf'))).rejects.toThrow('"cut.pdf" could not be read');
});

test('an archive gives its parts', async () => {
  expect(await (await openArchive(sample('struck.docx'))).text('word/document.xml')).toContain('days');
});

test('a table keeps its columns whatever its cells hold', () => {
  expect(markdownTable([['a|b'], ['', 'c\nd']])).toBe('| a\\|b |  |\n| --- | --- |\n|  | c<br>d |');
});
