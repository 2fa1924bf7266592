import { test } from 'vitest';
import { connectionDefaults } from '../../src/adapters/models/connection.ts';
import { presets } from '../../src/adapters/models/presets.ts';
import { limits } from '../../src/core/limits.ts';
import { expectGenerated, table } from '../support/generated.ts';

const count = (value: number) => value.toLocaleString('en-US');
const megabytes = (bytes: number) => `${bytes / 2 ** 20} MB`;
const seconds = (ms: number) => `${ms / 1000} s`;

test('the manual lists the limits', async () => {
  const rows = [
    ['A file, flow files included', `${megabytes(limits.fileBytes)}, and ${limits.messageFiles} files a message`],
    ['Reading a document', `${megabytes(limits.unpackedBytes)} unpacked, ${seconds(limits.readingMs)}`],
    ['A flow', `${count(limits.nodes)} nodes, groups ${limits.groupDepth} deep, JSON ${limits.jsonDepth} deep`],
    ['Nested calls †', `${limits.callDepth} deep, and ${count(limits.recursions)} at once where a flow calls itself`],
    ['Nodes running at once †', `${count(limits.underWay)}, counting loop items and subflows`],
    ['Spans in a trace †', `${count(limits.spans)}. \`tabloom run\` and the library keep no trace`],
    ['Loop items, batch rows', count(limits.items)],
    ["A Repeat's rounds", count(limits.rounds)],
    ["Code, or a node's expressions", `${seconds(limits.codeMs)} (a setting for code), ${megabytes(limits.codeBytes)}`],
    ['HTTP', `${seconds(limits.httpMs)} (a setting), ${megabytes(limits.httpBytes)} a response`],
    ["A tool's result", `Cut for the model at ${count(limits.toolResultChars)} characters (a setting)`],
    ['Data from code, a server or a model', `JSON ${count(limits.dataDepth)} deep`],
    ['State', `${count(limits.stateKeyChars)} characters a key, ${count(limits.stateValueChars)} a value`],
  ];
  await expectGenerated('docs/reference/limits.md', { limits: table(['What', 'Limit'], rows) });
});

test('the manual lists the presets', async () => {
  const rows = presets.map(({ id, baseURL, idleTimeoutMs = connectionDefaults.idleTimeoutMs, pdf = [] }) => [
    `\`${id}\``,
    baseURL ? `\`${baseURL}\`` : 'Any',
    seconds(idleTimeoutMs),
    pdf.map((api) => `\`${api}\``).join(', '),
  ]);
  await expectGenerated('docs/reference/providers.md', {
    presets: table(['Preset', 'Base URL', 'Idle timeout', 'Takes PDFs on'], rows),
  });
});
