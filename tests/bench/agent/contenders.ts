/** Each runs one streaming agent with a tool that echoes, and gives the streamed text and the characters its tool received. */
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { Agent, OpenAIChatCompletionsModel, run, setTracingDisabled, tool } from '@openai/agents';
import { stepCountIs, streamText } from 'ai';
import OpenAI from 'openai';
import { z } from 'zod';
import { loadFlow, runFlow } from '../../../dist/node/index.js';

// Its tracing would otherwise upload every run.
setTracingDisabled(true);

const description = 'Echoes.';
const parameters = { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] };
const shape = z.object({ text: z.string() });
const messages = () => [{ role: 'user' as const, content: 'Go' }];

/** Runs `work` with a fresh tally and the tool's function. */
const tallied = (work) => async () => {
  const tally = { text: '', received: 0 };
  await work(tally, ({ text }) => ((tally.received += text.length), 'ok'));
  return tally;
};

export function contenders(baseURL: string, model: string) {
  const client = new OpenAI({ baseURL, apiKey: 'bench' });
  const provider = createOpenAICompatible({ name: 'bench', baseURL, includeUsage: true });
  // A tool must read its parameters. This one does, and still answers "ok" as the others' tools do.
  const template = '{{inputs.text.reply ?? "ok"}}';
  const nodes = [
    { id: 'agent', kind: 'agent', uses: ['echo'], inputs: { prompt: 'Go' }, config: { maxIterations: 60 } },
    { id: 'echo', kind: 'prompt', config: { template }, tool: { name: 'echo', description, parameters } },
  ];
  const flow = loadFlow({ format: 'tabloom', version: 2, flows: [{ id: 'bench', nodes }] });

  const bare = (send) =>
    tallied(async (tally, echo) => {
      for (const history: any[] = messages(); ;) {
        const response = await send({
          model,
          messages: history,
          stream: true,
          tools: [{ type: 'function', function: { name: 'echo', description, parameters } }],
        });
        let [id, text] = ['', ''];
        for (const frame of (await response.text()).split('\n\n')) {
          const delta = frame.startsWith('data: {') && JSON.parse(frame.slice(6)).choices[0]?.delta;
          tally.text += delta?.content ?? '';
          id ||= delta?.tool_calls?.[0].id;
          text += delta?.tool_calls?.[0].function.arguments ?? '';
        }
        if (!id) return;
        history.push({
          role: 'assistant',
          tool_calls: [{ id, type: 'function', function: { name: 'echo', arguments: text } }],
        });
        history.push({ role: 'tool', tool_call_id: id, content: echo(JSON.parse(text)) });
      }
    });

  return {
    ours: tallied((tally, echo) =>
      runFlow(flow, {
        connection: { baseURL, apiKey: 'bench', model },
        onEvent(event) {
          if (event.type === 'text') tally.text += event.text;
          if (event.type === 'inputs' && event.span.endsWith('echo')) echo(event.inputs);
        },
      }),
    ),
    ai: tallied(async (tally, execute) => {
      const tools = { echo: { description, inputSchema: shape, execute } };
      const { textStream } = streamText({
        model: provider(model),
        messages: messages(),
        tools,
        stopWhen: stepCountIs(60),
      });
      for await (const text of textStream) tally.text += text;
    }),
    '@openai/agents': tallied(async (tally, execute) => {
      const tools = [tool({ name: 'echo', description, parameters: shape, execute })];
      const agent = new Agent({ name: 'bench', model: new OpenAIChatCompletionsModel(client as any, model), tools });
      const result = await run(agent, 'Go', { stream: true, maxTurns: 60 });
      for await (const text of result.toTextStream()) tally.text += text;
      await result.completed;
    }),
    'openai runTools': tallied(async (tally, echo) => {
      const tools: any = [
        { type: 'function', function: { name: 'echo', description, parameters, parse: JSON.parse, function: echo } },
      ];
      const runner = client.chat.completions.runTools(
        { model, messages: messages(), stream: true, tools },
        { maxChatCompletions: 60 },
      );
      await runner.on('content', (text) => (tally.text += text)).done();
    }),
    'a bare loop on openai': bare((body) => client.chat.completions.create(body).asResponse()),
  };
}
