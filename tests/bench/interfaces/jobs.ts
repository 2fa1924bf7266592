import { utils, write } from '@e965/xlsx';
import { pdfOf, textAt } from '../../support/documents.ts';
import { code, input, output, prompt } from '../../support/flows.ts';

/** A flow whose output is `done: "Done SIZE"` if all went well. */
export interface Job {
  work: string;
  /** The usual size, then ten times that. */
  sizes: [number, number];
  nodes: (size: number) => object[];
  /** For the field `file`. */
  file?: (size: number) => File;
  /** Whether the run waits for a person, who answers "Done". */
  asks?: boolean;
}

const range = (length: number) => Array.from({ length }, (_, n) => n);
const done = (count: string) => output({ done: `Done {{${count}}}` });
const fileField = input({ name: 'file', type: 'file', required: true });
const read = { id: 'read', kind: 'document', inputs: { file: '{{in.file}}' } };

const loopOver = (size: number, body: object) => [
  input(),
  code('list', `return Array.from({ length: ${size} }, (_, n) => n)`),
  { id: 'each', kind: 'loop', uses: ['body'], inputs: { items: '{{list}}' } },
  { id: 'body', ...body },
];

const pdfPage = (page: number) =>
  range(40)
    .map((line) => textAt(50, 50 + 14 * line, line ? `Rule ${line} says how staff claim fares.` : `Chapter ${page}`))
    .join('');

function workbook(size: number) {
  const orders = range(size).map((n) => ({ id: `A-${n}`, customer: `Customer ${n % 97}`, total: n / 4 }));
  const book = utils.book_new(utils.json_to_sheet(orders));
  return new File([write(book, { type: 'buffer', bookType: 'xlsx' })], 'orders.xlsx');
}

export const jobs: Job[] = [
  {
    work: 'Repeat rounds with an expression',
    sizes: [1000, 10_000],
    nodes: (size) => [
      input(),
      {
        id: 'again',
        kind: 'repeat',
        uses: ['body'],
        config: { until: `{{body.text == ${size - 1}}}`, maxRounds: size },
      },
      prompt('body', '{{inputs.index}}'),
      done('again.rounds'),
    ],
  },
  {
    work: 'Keys of flow state, set one by one',
    sizes: [100, 1000],
    nodes: (size) => [
      ...loopOver(size, {
        kind: 'state',
        inputs: { key: 'key {{inputs.index}}', value: '{{inputs.item}}' },
        config: { action: 'set', scope: 'flow' },
      }),
      done('each.results.length'),
    ],
  },
  {
    work: 'Steps, then a question and its answer',
    sizes: [1000, 10_000],
    asks: true,
    nodes: (size) => [
      ...loopOver(size, prompt('body', '{{inputs.item}}')),
      { id: 'ask', kind: 'ask', inputs: { question: 'Well?' } },
      output({ done: '{{ask.answer}} {{each.results.length}}' }),
    ],
  },
  {
    work: 'Pages of a PDF',
    sizes: [40, 400],
    file: (size) => pdfOf(range(size).map(pdfPage)),
    nodes: () => [fileField, read, done('read.text.match(/Chapter/g).length')],
  },
  {
    work: 'Rows of a workbook',
    sizes: [1000, 10_000],
    file: workbook,
    nodes: () => [fileField, read, done('read.rows.length')],
  },
  {
    work: 'Megabytes of a file through ten nodes',
    sizes: [2, 20],
    file: (size) => new File([new Uint8Array(size * 1e6).fill(7)], 'data.bin'),
    nodes: () => [
      fileField,
      ...range(10).map((n) =>
        code(`n${n}`, 'return inputs.file', { inputs: { file: n ? `{{n${n - 1}}}` : '{{in.file}}' } }),
      ),
      done('n9.size / 1e6'),
    ],
  },
];
