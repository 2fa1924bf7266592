/** A model that repeats the last message at once, streamed or whole as asked. Its only line of output is its address. */
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

const usage = { prompt_tokens: 10, completion_tokens: 2, total_tokens: 12 };

const server = createServer(async (request, response) => {
  const { model, messages, stream } = (await json(request)) as any;
  const message = { role: 'assistant', content: messages.at(-1).content };
  const reply = JSON.stringify({
    model,
    usage,
    choices: [{ [stream ? 'delta' : 'message']: message, finish_reason: 'stop' }],
  });
  response.writeHead(200, { 'content-type': stream ? 'text/event-stream' : 'application/json' });
  response.end(stream ? `data: ${reply}\n\ndata: [DONE]\n\n` : reply);
});
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`));
