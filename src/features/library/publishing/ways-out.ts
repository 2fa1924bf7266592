import { takesFiles } from '../../../core/files/file.ts';
import { servedName } from '../../../core/flow/edits/names.ts';
import { isAbsent } from '../../../core/flow/fields.ts';
import { Plan } from '../../../core/flow/plan.ts';
import type { FlowFile } from '../../../core/flow/types.ts';
import type { Json } from '../../../core/json.ts';
import { kinds } from '../../../nodes/kinds.ts';
import { installLines, needsOf, quote, shellLines } from '../transfer/how-to-run.ts';
import { t } from './messages.ts';

/** Where `tabloom serve` listens unless it is told otherwise. */
const address = 'http://127.0.0.1:4738';

const sampleFile = { name: 'note.txt', mediaType: 'text/plain', base64: 'SGVsbG8=' };

export type WaysOut = Record<'server' | 'site' | 'tag' | 'curl' | 'openai' | 'mcp', string>;

/** The text to copy for each way to use an exported file. Words in capitals are for the user to replace. */
export function waysOut(file: FlowFile, fileName: string): WaysOut {
  const { flow, fields, startedBy } = new Plan(file.flows[0], kinds);
  const needs = needsOf(file);
  const name = servedName(flow);

  const given = needs.inputs.flatMap(([key, value]): [string, Json][] => {
    const field = fields.find((each) => each.name === key);
    if (!field || !takesFiles(field)) return [[key, value]];
    return field.required && isAbsent(field.default, field)
      ? [[key, field.type === 'file' ? sampleFile : [sampleFile]]]
      : [];
  });
  const body = {
    ...(needs.message && { message: needs.message }),
    ...(given.length > 0 && { inputs: Object.fromEntries(given) }),
  };

  // To an OpenAI client, a flow that is no chat takes the message in its first text field.
  const filled = startedBy === 'chat' ? undefined : fields.find(({ type }) => type === 'text')?.name;
  const content = needs.message ?? given.find(([key]) => key === filled)?.[1] ?? 'Hello';
  const others = given.filter(([key]) => key !== filled);
  const openai = [
    "import OpenAI from 'openai';",
    '',
    `const client = new OpenAI({ baseURL: '${address}/v1', apiKey: process.env.TABLOOM_TOKEN ?? 'none' });`,
    'const reply = await client.chat.completions.create({',
    `  model: '${name}',`,
    `  messages: [{ role: 'user', content: ${JSON.stringify(content)} }],`,
    ...(others.length > 0 ? [`  inputs: ${JSON.stringify(Object.fromEntries(others))},`] : []),
    '});',
    'console.log(reply.choices[0].message.content);',
  ];

  const env = Object.fromEntries([needs.usual, ...needs.variables].flatMap((group) => Object.entries(group ?? {})));
  const server = {
    command: 'tabloom',
    args: ['mcp', `/path/to/${fileName}`, ...(needs.localServers.length > 0 ? ['--mcp', '/path/to/mcp.json'] : [])],
    ...(Object.keys(env).length > 0 && { env }),
  };
  const serve = `tabloom serve ${fileName}`;
  return {
    server: [...installLines(), ...shellLines(needs, [serve])].join('\n'),
    site: [
      `export TABLOOM_TOKEN=$(node -p 'crypto.randomUUID()')`,
      `echo "${t('yourToken')} $TABLOOM_TOKEN"`,
      ...shellLines(needs, [serve, '--public --allow-origin https://YOUR-SITE']),
    ].join('\n'),
    tag: `<script src="${address}/embed.js" defer></script>`,
    curl: [`curl ${address}/run`, "-H 'Content-Type: application/json'", `-d ${quote(JSON.stringify(body))}`].join(
      ' \\\n  ',
    ),
    openai: openai.join('\n'),
    mcp: JSON.stringify({ mcpServers: { [name]: server } }, null, 2),
  };
}
