import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readFlow, runFlow } from '../../src/index.ts';
import { saveFile, scratch, script, startEditor, tabloom } from '../support/command.ts';

const examples = [...readFileSync('docs/writing-flows.md', 'utf8').matchAll(/```yaml (\S+)\n(.*?)```/gs)];

function manualsFolder() {
  const root = scratch('flows');
  mkdirSync(root);
  for (const [, name, text] of examples) writeFileSync(join(root, name!), text!);
  const at = (name: string) => join(root, `${name}.tabloom.yaml`);
  const change = (name: string, was: string, now: string) =>
    writeFileSync(at(name), readFileSync(at(name), 'utf8').replace(was, now));
  return { root, at, change };
}

const checked = async (path: string) => {
  const { code, lines } = await tabloom(['check', path, '--json']);
  return { code, ...lines()[0] };
};

test('the manual’s flows have no problems, and run', async () => {
  const { at } = manualsFolder();
  const run = async (name: string, options: object) => runFlow(await readFlow(at(name)), { demo: true, ...options });
  expect(await run('triage', { inputs: { ticket: 'A refund' } })).toMatchObject({
    output: { text: 'Refunds take five days.' },
    warnings: [],
  });
  expect(await run('triage', { inputs: { ticket: 'Hello' } })).toMatchObject({ status: 'succeeded' });
  expect(await run('shop', { message: 'Hello' })).toMatchObject({ status: 'succeeded', warnings: [] });
  expect(await checked(at('cheer'))).toEqual({ code: 0, ok: true, problems: [] });
  expect((await tabloom(['run', at('cheer')])).stdout).toContain('HIP HOORAY');
});

test('check names the file and line of a problem, in a subflow and in JSON too', async () => {
  const { at, change } = manualsFolder();
  change('shout', 'start.word', 'nobody.word');
  const problem = { severity: 'error', file: at('shout'), line: 8, flow: 'shout', node: 'end', path: 'inputs.loud' };
  expect(await checked(at('cheer'))).toMatchObject({ code: 2, ok: false, problems: [problem] });
  expect((await tabloom(['check', at('cheer')])).stderr).toContain(`${at('shout')}:8: `);
  change('shout', '    edges', '<<<<<<< HEAD\n    edges');
  expect((await checked(at('cheer'))).problems).toMatchObject([
    { file: at('shout'), line: 9, code: 'flow-file.conflict' },
  ]);
  const json = JSON.stringify(
    { format: 'tabloom', version: 2, flows: [{ id: 'a', nodes: [{ id: 'b', kind: 7 }] }] },
    null,
    1,
  );
  expect((await checked(saveFile(json))).problems).toMatchObject([{ line: 10, code: 'shape.type' }]);
});

test.skipIf(process.platform === 'win32')('check reads its file once, so a pipe will do', () => {
  const line = 'cat public/templates/currency.tabloom.json | "$0" "$1" check /dev/stdin';
  const printed = execFileSync('sh', ['-c', line, process.execPath, script], { encoding: 'utf8' });
  expect(printed).toBe('/dev/stdin: no problems\n');
});

test('check takes a folder, and names each problem in it once', async () => {
  const { root, at, change } = manualsFolder();
  expect(await tabloom(['check', root])).toMatchObject({ code: 0, stdout: `${root}: no problems\n` });
  change('shout', 'start.word', 'nobody.word');
  change('triage', 'id: triage', 'id: shop');
  writeFileSync(at('zero'), 'format: tabloom\n<<<<<<< HEAD\n');
  expect((await checked(root)).problems).toMatchObject([
    { file: at('shout'), node: 'end' },
    { file: at('triage'), code: 'folder.sameId' },
    { file: at('zero'), line: 2, code: 'flow-file.conflict' },
  ]);
  mkdirSync(join(root, 'empty'));
  expect(await checked(join(root, 'empty'))).toMatchObject({ code: 2, problems: [{ code: 'folder.noFlows' }] });
});

test('a flow that searches knowledge cannot run from a folder, but does not fail the folder’s check', async () => {
  const { root, at, change } = manualsFolder();
  change('triage', 'kind: llm', 'kind: knowledge\n        config: { knowledgeBaseId: faq }');
  change('triage', 'prompt: |', 'query: |');
  change('triage', 'reply.response', 'reply.context');
  expect(await checked(root)).toMatchObject({ code: 0, problems: [{ severity: 'warning', code: 'host.noKnowledge' }] });
  expect(await checked(at('triage'))).toMatchObject({ code: 2, problems: [{ severity: 'error' }] });
});

test('nothing outside the folder is read or written', async () => {
  const { root, at, change } = manualsFolder();
  const outside = scratch('outside');
  mkdirSync(outside);
  writeFileSync(join(outside, 'private.json'), '["private"]');
  symlinkSync(outside, join(root, 'door.tabloom'));
  symlinkSync(join(outside, 'private.json'), at('link'));
  const { child, ask } = await startEditor(['--folder', root]);
  onTestFinished(() => void child.kill());
  const { id } = (await (await ask('')).json()).folder;
  const paths = [
    'link.tabloom.yaml',
    'door.tabloom/private.json',
    `${outside}/private.json`,
    '../a.tabloom.yaml',
    'a.tabloom/../../b.json',
    '.git/config',
    'a\\b.tabloom.yaml',
  ];
  const read = await (await ask('/folder/read', { id, paths })).json();
  expect(read.map(({ code }: { code: string }) => code)).toEqual([
    ...Array(2).fill('folder.notRegular'),
    ...Array(5).fill('folder.badPath'),
  ]);
  for (const path of [...paths, 'door.tabloom/new.json'])
    expect((await ask('/folder/write', { id, changes: [{ path, was: null, text: 'x' }] })).ok).toBe(false);
  expect([readdirSync(outside), readFileSync(at('link'), 'utf8')]).toEqual([['private.json'], '["private"]']);
  expect((await ask('/folder/list', { id: outside })).status).toBe(409);

  const changes = [
    { path: 'new.tabloom.yaml', was: null, text: 'x' },
    { path: 'shop.tabloom.yaml', was: 'an older text', text: 'x' },
  ];
  expect(await (await ask('/folder/write', { id, changes })).json()).toBe(false);
  expect(readdirSync(root)).not.toContain('new.tabloom.yaml');
  change('triage', '    nodes:', `    evaluation: { cases: ${outside}/private.json }\n    nodes:`);
  await expect(readFlow(at('triage'))).rejects.toThrow('inside the folder');
});

const evaluated = (cases: string, stub = 'name: mial') => `format: tabloom
version: 2
flows:
  - id: mailer
    nodes:
      - { id: start, kind: input }
      - id: mail
        kind: http
        config:
          url: https://shop.test/mail?api_key=sk-live-4f9a8b7c6d5e4f3a2b1c0d9e
    edges: [{ from: start, to: mail }]
    evaluation:
      checks:
        - { type: contains, value: '{{row.expected}}' }
        - { type: contains, value: '{{row.expceted}}' }
      stubs:
        - { ${stub}, result: ok }
      cases: ${cases}
`;

test('check reports a faulty evaluation and warns of a key', async () => {
  const { root, at } = manualsFolder();
  const file = at('mailer');
  const key = { severity: 'warning', file, line: 10, code: 'folder.secret' };
  const column = { severity: 'error', line: 15, message: expect.stringContaining('no column "expceted"') };
  writeFileSync(file, evaluated('[{ expected: ok }]'));
  for (const path of [file, root])
    expect(await checked(path)).toMatchObject({
      code: 2,
      problems: [column, { severity: 'error', line: 17, code: 'evaluation.noCall' }, key],
    });
  const { code, stderr } = await tabloom(['check', file]);
  expect([code, stderr.match(/:\d+: /g)]).toEqual([2, [':15: ', ':17: ', ':10: ']]);
  expect(stderr).not.toContain('4f9a8b7c');

  writeFileSync(file, evaluated('[]', 'name: mail, stauts: 500'));
  expect((await checked(file)).problems).toMatchObject([{ line: 17, code: 'evaluation.damaged' }, key]);
  // A table may have the column.
  writeFileSync(file, evaluated('[]', 'name: mail'));
  expect(await tabloom(['check', file])).toMatchObject({ code: 0, stdout: `${file}: can run, with 1 warning\n` });
});
