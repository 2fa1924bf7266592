import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bundledKnowledge } from '../../../src/adapters/knowledge/bundled.ts';
import { indexFile, withFile, withVectors } from '../../../src/adapters/knowledge/indexed-file.ts';
import { search } from '../../../src/adapters/knowledge/search.ts';

const fileOf = (name, ...texts) =>
  indexFile(
    name,
    texts.map((text) => ({ text })),
  );
const find = (files, query, more = {}) => search(files, { query, topK: 5, ...more }).map(({ text }) => text);

const texts = ['加班费用按小时计算', '可以带宠物猫上班', 'We refund the price', 'Ask IT at the café', '支持VPN连接'];

test.each([
  ['加班费', 0],
  ['请问加班费是多少？', 0],
  ['猫', 1],
  ['refunds', 2],
  ['What about REFUNDING?', 2],
  ['where is IT', 3],
  ['cafe', 3],
  ['ｖｐｎ', 4],
])('%s finds its one chunk', (query, index) => {
  expect(find([fileOf('a', ...texts)], query)).toEqual([texts[index]]);
});

test.each(['what is the weather', '可以报销吗', '', '?!', 'constructor'])('"%s" matches nothing', (query) => {
  expect(find([fileOf('a', ...texts)], query)).toEqual([]);
});

test.each([
  ['reimbursement', ['Ask for reim-\nbursement'], [0]],
  ['reimbursement', ['Ask for reim\u00ad\nbursement'], [0]],
  ['known', ['A well-\nknown fact'], [0]],
  ['firmware 4.2.1', ['Firmware 1.2.4 has fans.', 'Firmware 4.2.1 adds a quiet night mode.'], [1, 0]],
  ['4.2', ['Firmware 2.4', 'Firmware 4.2.1 adds a mode'], [1, 0]],
  ['Bussgeld', ['Das Bußgeld'], [0]],
  ['Straße', ['HAUPT STRASSE'], [0]],
  ['Urlaub', ['Der Urlaubsanspruch', 'Der Urwald'], [0]],
  ['Urlaub', ['Der Urlaubsanspruch', 'Im Urlaub'], [1]],
  ['policy', ['The policyholder', 'The police'], [0]],
  ['202', ['In 2027'], []],
])('%s among %j finds %j', (query, chunks, found) => {
  expect(find([fileOf('a', ...chunks)], query)).toEqual(found.map((index) => chunks[index]));
});

test('every vector is compared, however many a file has', () => {
  const chunks = Array.from({ length: 19 }, (_, index) => `c${index}`);
  const axis = (at: number) => chunks.map((_, index) => Number(index === at));
  const file = withVectors(
    fileOf('a', ...chunks),
    'm',
    chunks.map((_, index) => axis(index)),
  );
  for (const [index, text] of chunks.entries())
    expect(find([fileOf('b', 'x'), file], '', { vector: { model: 'm', values: axis(index) } })).toEqual([text]);
});

test('a query of nothing but filler words still searches', () => {
  expect(find([fileOf('a', 'To be or not to be', 'Other')], 'to be')).toEqual(['To be or not to be']);
});

test('a hit carries its file, page and heading, and is found by its heading', () => {
  const file = indexFile('policy.pdf', [{ text: 'Within 30 days', page: 4, heading: 'Returns' }]);
  expect(search([fileOf('other', 'x'), file], { query: 'return', topK: 1 })).toMatchObject([
    { text: 'Within 30 days', file: 'policy.pdf', page: 4, heading: 'Returns' },
  ]);
});

test('scores are those of BM25, however the chunks are divided among files', () => {
  const word = fc.constantFrom('red', 'green', 'blue', 'black', 'pink');
  const bases = fc.array(fc.array(fc.array(word, { minLength: 1 })));
  const property = fc.property(bases, fc.uniqueArray(word), fc.integer({ min: 1, max: 6 }), (base, query, topK) => {
    const all = base.flat();
    const average = all.flat().length / all.length;
    const weigh = (chunk, term) => {
      const holders = all.filter((other) => other.includes(term)).length;
      const count = chunk.filter((other) => other === term).length;
      const rarity = Math.log(1 + (all.length - holders + 0.5) / (holders + 0.5));
      return (rarity * count * 2.2) / (count + 1.2 * (0.25 + (0.75 * chunk.length) / average));
    };
    const scores = all.map((chunk) => query.reduce((sum, term) => sum + weigh(chunk, term), 0)).filter(Boolean);
    const files = base.map((chunks, index) => fileOf(`${index}`, ...chunks.map((words) => words.join(' '))));

    expect(search(files, { query: query.join(' '), topK }).map(({ score }) => score)).toEqual(
      scores
        .sort((a, b) => b - a)
        .slice(0, topK)
        .map((score) => expect.closeTo(score, 2)),
    );
  });
  fc.assert(property, { seed: 1 });
});

test('adding a file again replaces it', () => {
  const files = withFile([fileOf('a', 'old price'), fileOf('b', 'other price')], fileOf('a', 'new price'));
  expect(find(files, 'price').sort()).toEqual(['new price', 'other price']);
});

const embedded = withVectors(fileOf('a', 'money back', 'refund form', 'parking'), 'small', [
  [9, 1],
  [1, 1],
  [0, 5],
]);
const vector = { model: 'small', values: [2, 0] };

test('a hybrid search adds chunks that share no word, and puts first what both rankings like', () => {
  expect(find([embedded], 'refund', { vector })).toEqual(['refund form', 'money back']);
  expect(find([embedded], 'weather', { vector: { ...vector, values: [-1, 0] } })).toEqual([]);
});

test('chunks are ranked by cosine similarity, whatever the number and size of their vectors', () => {
  const sizes = fc.oneof(fc.integer({ min: 2, max: 70 }), fc.constant(3072));
  const property = fc.property(sizes, fc.integer({ min: 1, max: 45 }), (size, count) => {
    const made = (seed) => Array.from({ length: size }, (_, at) => Math.sin(seed * (at + 1) ** 2) + 0.4);
    const vectors = Array.from({ length: count }, (_, index) => made(index + 1));
    const query = made(0.5);
    const cosines = vectors.map(
      (other) =>
        other.reduce((sum, value, at) => sum + value * query[at], 0) / Math.hypot(...other) / Math.hypot(...query),
    );
    const file = withVectors(fileOf('a', ...vectors.map((_, index) => `${index}`)), 'm', vectors);

    expect(
      find([file], '', { topK: count, vector: { model: 'm', values: query } }).map((index) => cosines[index]),
    ).toEqual(
      cosines
        .filter((cosine) => cosine > 0.2)
        .sort((a, b) => b - a)
        .map((cosine) => expect.closeTo(cosine, 5)),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('vectors of another model or size are not compared', () => {
  expect(find([embedded], 'refund', { vector: { ...vector, model: 'large' } })).toEqual(['refund form']);
  expect(find([embedded], 'refund', { vector: { ...vector, values: [1] } })).toEqual(['refund form']);
  expect(() => withVectors(embedded, 'small', [[1, 0]])).toThrow('each chunk needs one vector');
});

test('an index survives the structured clone that IndexedDB makes', () => {
  expect(find([structuredClone(embedded)], 'refund', { vector })).toEqual(['refund form', 'money back']);
});

test('bundled bases are searched, and a missing or damaged one is named', async () => {
  const ask = (chunks, knowledgeBaseId) =>
    bundledKnowledge([{ id: 'kb', name: 'Base', files: [{ name: 'a.md', chunks }] }])(
      { knowledgeBaseId, query: 'refunds', topK: 2 },
      { signal: new AbortController().signal, span: '', report() {} },
    );

  expect(await ask([{ text: 'A refund' }], 'kb')).toMatchObject([{ text: 'A refund', file: 'a.md' }]);
  await expect(ask([], 'other')).rejects.toThrow('does not include the knowledge base "other"');
  await expect(ask([{ text: 3 }], 'kb')).rejects.toThrow('knowledge[0].files[0].chunks[0].text');
});
