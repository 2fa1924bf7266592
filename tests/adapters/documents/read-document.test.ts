import fc from 'fast-check';
import JSZip from 'jszip';
import { expect, test } from 'vitest';
import { splitIntoChunks, toChunks } from '../../../src/adapters/documents/chunks.ts';
import { readDocument } from '../../../src/adapters/documents/read-document.ts';

async function read(name, content, encoding: any = 'utf-8') {
  return toChunks(await readDocument(new File([content], name), { encoding, base: '' }));
}

test('Markdown chunks carry the headings above them, and a comment in code is no heading', async () => {
  const source = 'Intro\n\n# Pay\n## Overtime ##\nDouble.\n```sh\n# comment\n```\n\nLeave\n=====\n15 days\n# C#';
  const chunks = [
    { text: 'Intro' },
    { heading: 'Pay › Overtime', text: 'Double.\n```sh\n# comment\n```' },
    { heading: 'Leave', text: '15 days' },
    { heading: 'C#', text: 'C#' },
  ];
  expect(await read('a.md', source)).toEqual(chunks);
  expect(await read('A.MD', `\ufeff${source.replaceAll('\n', '\r\n')}`)).toEqual(chunks);
});

test('HTML gives what a reader sees, with table rows kept together', async () => {
  const source = `<title>T</title><style>p{}</style><nav>Home</nav><h1>Pay <i>&amp;</i> leave</h1>
    <p>Over<b>time</b>
    is &lt;paid&gt;<script>alert('<p>')</script><p>Twice<table><tr><th>Day<th>Rate<tr><td><p>Sunday</p><td>2</table>`;
  expect(await read('a.html', source)).toEqual([
    { heading: 'Pay & leave', text: 'Overtime is <paid>\n\nTwice\n\n| Day | Rate |\n| --- | --- |\n| Sunday | 2 |' },
  ]);
});

test.each([',', ';', '\t'])('a CSV divided by %j is a table under its title', async (mark) => {
  const source = `\ufeffPrices\r\nItem${mark}Note\r\nKettle${mark}"1,5 l\r\nsteel"\r\n\r\nCup${mark}\r\nPot${mark}x`;
  expect(await read('a.csv', source)).toEqual([
    { text: 'Prices\n\n| Item | Note |\n| --- | --- |\n| Kettle | 1,5 l<br>steel |\n| Cup |  |\n| Pot | x |' },
  ]);
});

test('every passage of a table carries its header, and no row is lost or cut', async () => {
  const header = '| Part | Net |\n|---|---|\n';
  const rows = Array.from({ length: 200 }, (_, index) => `| bolt${index} | 1. ${index} |`);
  const texts = (await read('a.md', `Before\n\n${header}${rows.join('\n')}\n\nAfter`)).map(({ text }) => text);
  expect([texts.shift(), texts.pop()]).toEqual(['Before', 'After']);
  expect(texts.every((text) => text.startsWith(header) && text.length <= 800)).toBe(true);
  expect(texts.flatMap((text) => text.split('\n').slice(2))).toEqual(rows);
});

test('a row too long for a passage names its columns in each', async () => {
  const chunks = await read('a.csv', `Part,Notes,Stock\nbolt,${'Long words. '.repeat(150)},7`);
  expect(chunks.length).toBeGreaterThan(2);
  for (const { text } of chunks) expect(text).toMatch(/^Part: bolt\n(Notes|Stock): [^]{1,780}$/);
  expect(chunks.at(-1)?.text).toMatch(/Stock: 7$/);
});

test('docx chunks carry their heading', async () => {
  const body =
    '<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>加班</w:t></w:r></w:p><w:p><w:r><w:t>按小时计算</w:t></w:r></w:p>';
  const xml = `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`;
  const bytes = await new JSZip().file('word/document.xml', xml).generateAsync({ type: 'uint8array' });
  expect(await read('a.docx', bytes)).toEqual([{ heading: '加班', text: '按小时计算' }]);
});

test.each([
  ['gb18030', Buffer.from('bcd3b0e0b7d1', 'hex'), '加班费'],
  ['utf-16le', Buffer.from('加班费', 'utf16le'), '加班费'],
  ['windows-1252', Buffer.from([0x80, 0x35]), '€5'],
  ['utf-16le', Buffer.from('refund', 'utf16le'), 'refund'],
])('%s text is refused as UTF-8 and read in its own encoding', async (encoding, bytes, text) => {
  await expect(read('a.txt', bytes)).rejects.toThrow('"a.txt" is not valid UTF-8 text');
  expect(await read('a.txt', bytes, encoding)).toEqual([{ text }]);
});

test.each([
  ['a.doc', 'text', 'not a kind of file'],
  ['IMG_1.JPG', 'pixels', 'Files input'],
  ['a.docx', 'not a zip', 'could not be read'],
  ['a.csv', 'a,b\n1,2\n"3,4\n5,6', 'Row 3'],
])('%s holding %j is refused with the cause', async (name, content, cause) => {
  await expect(read(name, content)).rejects.toThrow(cause);
});

test('a long paragraph is cut between sentences, and the next chunk repeats the last of them', () => {
  const text = Array.from({ length: 150 }, (_, index) => `这是第${index}句话。`).join('');
  const [first, second] = splitIntoChunks({ text });
  expect(first.text).toMatch(/。$/);
  expect(first.text).toContain(/^这是.*?。/.exec(second.text)[0]);
});

test('chunks are bounded, split no character and lose no word', () => {
  const gaps = fc.array(fc.constantFrom(' ', '. ', '。', '\n', '\n\n', ` ${'😀'.repeat(500)} `), { size: 'large' });
  const property = fc.property(gaps, (between) => {
    const texts = splitIntoChunks({ text: between.map((gap, index) => `w${index}${gap}`).join('') }).map(
      ({ text }) => text,
    );
    expect(texts.filter((text) => text.length > 800 || /\p{Cs}/u.test(text))).toEqual([]);
    expect(new Set(texts.join(' ').match(/w\d+/g)).size).toBe(between.length);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test.each(['utf-8', 'gb18030'])('a byte order mark outranks the choice of %s', async (encoding) => {
  for (const saved of ['utf8', 'utf16le'] as const)
    expect(await read('a.txt', Buffer.from('\ufeff加班费', saved), encoding)).toEqual([{ text: '加班费' }]);
});
