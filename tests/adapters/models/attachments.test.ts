import { readFileSync } from 'node:fs';
import { createCanvas, loadImage, PDFDocument } from '@napi-rs/canvas';
import { expect, onTestFinished, test } from 'vitest';
import { readHeader } from '../../../src/adapters/models/picture-header.ts';
import { loadFlow, runFlow } from '../../../src/index.ts';
import { chainOf, code, tool } from '../../support/flows.ts';
import { startMcpServer } from '../../support/mcp/mcp-server.ts';
import { calls, says, startModelServer, status, type Script } from '../../support/model-server.ts';
import { draw, sidewaysPhoto } from '../../support/pictures.ts';

const pngBytes = draw(8, 4).toBuffer('image/png');
const png = new File([new Uint8Array(pngBytes)], 'a.png');
const pngUrl = `data:image/png;base64,${pngBytes.toString('base64')}`;
const pdfBytes = readFileSync(new URL('../documents/samples/table.pdf', import.meta.url));
const pdf = new File([pdfBytes], 'table.pdf');
const pdfUrl = `data:application/pdf;base64,${pdfBytes.toString('base64')}`;

async function chatWith(
  script: Script,
  connection: object = {},
  tools: any[] = [],
  config: object = {},
  inputs: object = {},
) {
  const server = await startModelServer(script);
  onTestFinished(() => server.close());
  const nodes = [
    { id: 'chat', kind: 'chat-trigger' },
    {
      id: 'agent',
      kind: 'agent',
      uses: tools.map(({ id }) => id),
      config,
      inputs: { prompt: '{{chat.message}}', files: '{{chat.files}}', ...inputs },
    },
    { id: 'answer', kind: 'answer', inputs: { text: '{{agent.response}}' } },
  ];
  const flow = loadFlow({ format: 'tabloom', version: 2, flows: [chainOf([...nodes, ...tools])] });
  const events: any[] = [];
  let conversation: any;
  async function say(message: string, files: File[] = [], more: object = {}): Promise<any> {
    const options = { connection: { baseURL: server.baseURL, model: 'm', maxRetries: 0, ...connection }, ...more };
    const result = await runFlow(flow, {
      ...options,
      message,
      files,
      conversation,
      onEvent: (event) => events.push(event),
    });
    conversation = JSON.parse(JSON.stringify(result.conversation));
    return result;
  }
  return { say, events, baseURL: server.baseURL, sent: (index = -1) => server.requests.at(index)!.body };
}

const enough = () => status(400, 'Enough.');

test('each API gets a picture and a PDF in its own form, and the trace holds neither', async () => {
  const chat = await chatWith(enough, { preset: 'openai' });
  await chat.say('Read', [png, pdf]);
  expect(chat.sent().messages[0].content).toEqual([
    { type: 'text', text: '[Picture "a.png"]' },
    { type: 'image_url', image_url: { url: pngUrl } },
    { type: 'text', text: '[File "table.pdf"]' },
    { type: 'file', file: { filename: 'table.pdf', file_data: pdfUrl } },
    { type: 'text', text: 'Read' },
  ]);
  const responses = await chatWith(enough, { preset: 'openai', api: 'responses' });
  await responses.say('Read', [png, pdf]);
  expect(responses.sent().input[0].content).toContainEqual({ type: 'input_image', image_url: pngUrl, detail: 'auto' });
  expect(responses.sent().input[0].content).toContainEqual({
    type: 'input_file',
    filename: 'table.pdf',
    file_data: pdfUrl,
  });
  const claude = await chatWith(enough, { preset: 'anthropic', apiKey: 'key' });
  await claude.say('Read', [png, pdf]);
  expect(claude.sent().messages[0].content.map(({ type }: any) => type)).toEqual([
    'text',
    'image',
    'text',
    'document',
    'text',
  ]);
  for (const { events } of [chat, responses, claude]) expect(JSON.stringify(events)).not.toMatch(/iVBORw0|JVBERi/);
});

test('a document goes as text where the API takes no PDF or turns it down, and a scan as a picture', async () => {
  const chat = await chatWith([status(400, "Invalid value: type 'file'"), says('Ok'), says('Ok')], {
    preset: 'openai',
  });
  expect((await chat.say('Read', [pdf])).status).toBe('succeeded');
  expect(chat.sent().messages[0].content).toMatch(/^<file name="table.pdf">\n[^]*Postage[^]*<\/file>\n\nRead$/);

  const scan = new PDFDocument();
  (scan.beginPage(200, 100) as any).drawImage(await loadImage(pngBytes), 0, 0, 200, 100);
  scan.endPage();
  const plain = await chatWith([says('Ok')]);
  await plain.say('Read', [new File([new Uint8Array(scan.close())], 'scan.pdf')]);
  expect(plain.sent().messages[0].content[2].image_url.url).toMatch(/^data:image\/jpeg;base64,\/9j/);
});

test('a large photo is scaled and turned upright, and the trace says so', async () => {
  const chat = await chatWith([says('Ok')]);
  const { warnings } = await chat.say('Look', [new File([new Uint8Array(sidewaysPhoto())], 'photo.jpg')]);
  expect(warnings[0].message).toContain('scaled from 1000×3000 to 667×2000');
  const context = createCanvas(1, 1).getContext('2d');
  context.drawImage(await loadImage(chat.sent().messages[0].content[1].image_url.url), -600, -100);
  expect(context.getImageData(0, 0, 1, 1).data[0]).toBeGreaterThan(200);
  for (const quality of [80, 100])
    expect(readHeader(draw(300, 20).toBuffer('image/webp', quality))).toMatchObject({ width: 300, height: 20 });
  expect((await chat.say('Look', [new File(['no'], 'b.png')])).error.message).toContain('"b.png" is damaged');
});

test.each([
  [400, 'Failed to deserialize: unknown variant `image_url`, expected `text`'],
  [400, 'Invalid content type. image_url is only supported by certain models.'],
  [400, 'messages[0].content must be a string'],
  [404, 'No endpoints found that support image input'],
  [500, 'image input is not supported - hint: you may need to provide the mmproj'],
])('a model that cannot see fails with that reason: %s %s', async (code, words) => {
  const chat = await chatWith([status(code, words)]);
  expect((await chat.say('Look', [png])).error.message).toContain('cannot see pictures, and was sent these: a.png');
});

test('a file stays for later turns while it fits the history budget, and a tool can still be handed it', async () => {
  const parameters = { properties: { doc: { type: 'string', format: 'file' } }, required: ['doc'] };
  const read = code('read', 'return atob(inputs.doc.base64).slice(0, 5)', { tool: { ...tool('read'), parameters } });
  const script = [
    says('1'),
    says('2'),
    calls('read', { doc: 'c.txt' }),
    calls('read', { doc: 'a (2).txt' }),
    says('3'),
  ];
  const chat = await chatWith(script, {}, [read], { historyTokens: 500 });
  await chat.say('One', [new File(['first'], 'a.txt')]);
  await chat.say('Two', [new File(['other '.repeat(500)], 'a.txt')]);
  expect(chat.sent().messages[0].content).toContain('first');
  await chat.say('Three');
  expect(chat.sent().tools[0].function.parameters.properties.doc.description).toContain('["a.txt","a (2).txt"]');
  const [asked, , wrong, , right] = chat.sent().messages.map(({ content }: any) => content);
  expect([asked, wrong, right]).toEqual(['Three', expect.stringContaining('The files are: a.txt, a (2).txt'), 'other']);
});

test('a picture from an MCP server follows its result, or on Responses is part of it', async () => {
  const server = await startMcpServer();
  onTestFinished(() => server.close());
  const mcp = { id: 'mcp', kind: 'mcp', config: { url: server.url, allow: ['get-tiny-image'] } };
  const chat = await chatWith([calls('get_tiny_image'), says('Ok'), enough], {}, [mcp]);
  await chat.say('Show');
  const [result, shown] = chat.sent().messages.slice(-2);
  expect(JSON.parse(result.content).files).toMatchObject([{ name: 'image.png' }]);
  expect(shown).toMatchObject({ role: 'user', content: [{}, {}, { type: 'image_url' }] });
  await chat.say('Again', [], { connection: { baseURL: chat.baseURL, model: 'm', api: 'responses' } });
  const { output } = chat.sent().input.find(({ type }: any) => type === 'function_call_output');
  expect(output.map(({ type }: any) => type)).toEqual(['input_text', 'input_text', 'input_image']);
});

test('an agent that is handed the conversation sees its own files, and a file in a prompt is reported', async () => {
  const desk = {
    id: 'desk',
    kind: 'agent',
    inputs: { files: '{{chat.files}}' },
    tool: tool('desk', undefined, { result: 'handoff' }),
  };
  const chat = await chatWith(
    [calls('desk'), says('Ok')],
    {},
    [desk],
    {},
    { prompt: 'See {{chat.files}}', files: null },
  );
  const { warnings } = await chat.say('Look', [png]);
  expect(warnings.map(({ code }: any) => code)).toEqual(['files.onlyDescribed']);
  expect([0, 1].map((index) => JSON.stringify(chat.sent(index)).includes(pngUrl))).toEqual([false, true]);
});

test('the demo model reads a document, and says that it cannot see a picture', async () => {
  const chat = await chatWith([]);
  expect((await chat.say('What is it?', [new File(['Dear Ann'], 'a.md')], { demo: true })).output.text).toContain(
    '> Dear Ann',
  );
  expect((await chat.say('And this?', [png], { demo: true })).output.text).toContain('cannot see pictures');
  expect((await chat.say('This?', [new File([new Uint8Array(4)], 'a.zip')], { demo: true })).error.message).toContain(
    'cannot read "a.zip"',
  );
});
