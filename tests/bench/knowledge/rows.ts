import assert from 'node:assert/strict';
import MiniSearch from 'minisearch';
import { stemmer } from 'stemmer';
import { indexFile, withVectors } from '../../../src/adapters/knowledge/indexed-file.ts';
import { search } from '../../../src/adapters/knowledge/search.ts';
import { inPage } from '../in-page.ts';
import { race, type Row } from '../row.ts';
import { adding } from './adding.ts';

const word = (rank: number) => `w${rank.toString(36)}x`;
const query = `${word(1)} ${word(12)} ${word(300)} needle`;

/** Chunks of 100 made-up words whose frequencies fall off as in real text. The middle one holds the needle. */
function corpus(count: number) {
  let seed = 1;
  const nextRank = () => Math.floor(30_000 ** ((seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647));
  const texts = Array.from({ length: count }, () => Array.from({ length: 100 }, () => word(nextRank())).join(' '));
  texts[count / 2] += ` ${query}`;
  return texts.map((text, id) => ({ id, text }));
}

/** With the same stemmer, remembered for each word as Tabloom's is. */
function miniSearch(chunks: { id: number; text: string }[]) {
  const stems = new Map<string, string>();
  const processTerm = (term: string) => stems.get(term) ?? stems.set(term, stemmer(term)).get(term);
  const index = new MiniSearch({ fields: ['text'], processTerm });
  index.addAll(chunks);
  return index;
}

/** Without the request that embeds the query. */
async function hybridRow(file: ReturnType<typeof indexFile>, dimensions: number): Promise<Row> {
  const kinds = Array.from({ length: 50 }, (_, kind) =>
    Float32Array.from({ length: dimensions }, (_, at) => Math.sin(kind * at + 1)),
  );
  const embedded = withVectors(
    file,
    'm',
    file.chunks.map((_, index) => kinds[index % kinds.length]),
  );
  const vector = { model: 'm', values: kinds[0] };
  const { ours } = await race(
    { ours: () => search([embedded], { query, topK: 4, vector }) },
    { check: (hits) => assert.ok(hits.some(({ text }) => text.endsWith('needle'))) },
  );
  const work = `Hybrid query over 20,000 chunks of ${dimensions.toLocaleString('en')} dimensions`;
  return { work, tabloom: ours, target: { text: 'under 20 ms', met: ours < 20 } };
}

export async function rows(): Promise<Row[]> {
  const found: Row[] = [];
  for (const count of [2_000, 20_000]) {
    const chunks = corpus(count);
    let file!: ReturnType<typeof indexFile>;
    let peer!: MiniSearch;
    const indexing = await race(
      { ours: () => (file = indexFile('a.txt', chunks)), MiniSearch: () => (peer = miniSearch(chunks)) },
      { rounds: 3, warmUp: count === 2_000 ? 1 : 0 },
    );
    const asking = await race(
      {
        ours: () => search([file], { query, topK: 4 })[0].text,
        MiniSearch: () => chunks[peer.search(query)[0].id].text,
      },
      { check: (text, name) => assert.equal(text, chunks[count / 2].text, `${name} missed the needle`) },
    );
    const size = `${count.toLocaleString('en')} chunks`;
    found.push(
      { work: `Index ${size}`, tabloom: indexing.ours, peers: { MiniSearch: indexing.MiniSearch }, target: 2 },
      {
        work: `Keyword query over ${size}`,
        tabloom: asking.ours,
        peers: { MiniSearch: asking.MiniSearch },
        target: count === 20_000 ? { text: 'under 20 ms', met: asking.ours < 20 } : 2,
      },
    );
    if (count === 20_000) found.push(await hybridRow(file, 768), await hybridRow(file, 1536));
  }
  return [...found, ...(await inPage(adding))];
}
