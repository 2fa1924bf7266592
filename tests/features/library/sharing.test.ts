import { execFileSync } from 'node:child_process';
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { readFlowFile } from '../../../src/adapters/flow-file/read.ts';
import { packLink, unpackLink } from '../../../src/adapters/flow-file/link.ts';
import { restoreFile } from '../../../src/core/flow/restore.ts';
import { waysOut } from '../../../src/features/library/publishing/ways-out.ts';
import { howToRun } from '../../../src/features/library/transfer/how-to-run.ts';
import { saveName } from '../../../src/workspace/download.ts';
import { settingsStore } from '../../../src/workspace/settings/store.ts';
import { saveFile } from '../../support/command.ts';
import { chainOf, fileOf, input, output, prompt } from '../../support/flows.ts';

const fileWith = (text: string) => restoreFile(fileOf(chainOf([prompt('a', text)])));

test('a link gives back its file, and no part of a link gives anything', async () => {
  const property = fc.asyncProperty(fc.string({ unit: 'binary' }), fc.nat(), async (text, cut) => {
    const packed = await packLink(fileWith(text));
    expect(packed).toMatch(/^[\w-]+$/);
    expect((await unpackLink(packed).then(readFlowFile)).file).toEqual(fileWith(text));
    await expect(unpackLink(packed.slice(0, cut % packed.length)).then(readFlowFile)).rejects.toThrow(
      /cut off or damaged|is empty/,
    );
  });
  await fc.assert(property, { seed: 7, numRuns: 50 });
});

test('a small link that unpacks to too much is refused, and is never made', async () => {
  await expect(unpackLink(deflateSync(Buffer.alloc(40 * 2 ** 20)).toString('base64url'))).rejects.toThrow(
    'more than 5 MB',
  );
  await expect(packLink(fileWith('x'.repeat(6 * 2 ** 20)))).rejects.toThrow('too large for a link');
});

test.skipIf(process.platform === 'win32')('the shell example passes names and defaults as text', () => {
  const awkward = `it's $HOME \`x\` "y"\n; z`;
  const file = restoreFile(fileOf(chainOf([input({ name: 'a b', type: 'text', default: awkward })])));
  const { shell } = howToRun(file, `${saveName('-My "流程" $(x)')}.json`);
  const script = `npm() { :; }; tabloom() { printf '%s\\0' "$@"; }\n${shell}`;
  expect(execFileSync('sh', ['-c', script], { encoding: 'utf8' }).split('\0')).toEqual([
    'run',
    'my-流程-x.json',
    '--input',
    `a b=${awkward}`,
    '',
  ]);
});

test('the code example runs the file', () => {
  const file = restoreFile(
    fileOf(chainOf([input({ name: 'a b', type: 'text', default: `"it's"` }), output({ got: '{{in["a b"]}}' })])),
  );
  const { code } = howToRun(file, saveFile(JSON.stringify(file)));
  expect(execFileSync(process.execPath, ['--input-type=module', '--eval', code], { encoding: 'utf8' })).toBe(
    'succeeded { got: `"it\'s"` }\n',
  );
});

test('each example gives a flow its local MCP servers, and a Chinese flow a name of its own', () => {
  const nodes = [input(), { id: 'm', kind: 'mcp', config: { server: 'notes' } }];
  const file = restoreFile(fileOf(chainOf(nodes, { id: 'kefu', name: '售后客服' })));
  const [{ shell, code }, { server, site, mcp }] = [howToRun(file, 'a.json'), waysOut(file, 'a.json')];
  for (const text of [shell, server, site]) expect(text).toMatch(/--mcp mcp\.json$/);
  expect(code).toContain('mcpServers: {"notes":');
  expect(JSON.parse(mcp).mcpServers.kefu.args).toEqual(['mcp', '/path/to/a.json', '--mcp', '/path/to/mcp.json']);
});

test.each([
  ['https://api.anthropic.com/v1', 'https://api.anthropic.com/v1'],
  ['https://proxy.test/v1/', 'https://proxy.test/v1/messages'],
  ['https://proxy.test/v1?api_key=s3cret', "'https://proxy.test/v1/messages?api_key=KEY'"],
])('the examples name the server at %s and the origins in use, and no key', (baseURL, written) => {
  const secret = { value: 's3cret' };
  const defaultConnection = { name: 'Claude', preset: 'anthropic', baseURL, model: 'claude-x', secret };
  const credentials = [{ name: 'shop', origins: ['https://shop.test'], secret }];
  onTestFinished(() => settingsStore.setState(settingsStore.getInitialState()));
  settingsStore.setState({ defaultConnection, credentials } as any);
  const get = { id: 'get', kind: 'http', config: { credential: { name: 'shop', type: 'bearer' } } };
  const file = restoreFile(fileOf(chainOf([{ id: 'ask', kind: 'llm' }, get])));
  const texts = { ...howToRun(file, 'a.json'), ...waysOut(file, 'a.json') };
  expect(texts.server).toContain(`OPENAI_BASE_URL=${written} OPENAI_API_KEY=KEY OPENAI_MODEL=claude-x`);
  expect(texts.server).toContain('TABLOOM_CREDENTIAL_SHOP_ORIGIN=https://shop.test');
  expect(JSON.stringify(texts)).not.toMatch(/s3cret|api\.openai|HOST/);
});
