import type { Effect } from '../../../core/engine/host.ts';
import type { JsonObject } from '../../../core/json.ts';
import { sleep } from '../../host/sleep.ts';
import { ChatAccumulator } from '../accumulator.ts';
import { reviewSentiment, ticketRouting } from './classify.ts';
import { arithmetic, currency } from './currency.ts';
import { customerLookup, fraudCheck, orderValidation } from './order.ts';
import { placeholder } from './placeholder.ts';
import { handbook, twoModels } from './questions.ts';
import { Scene, type Reply, type Script } from './scene.ts';
import { shop } from './shop.ts';
import { sloganCritic, sloganWriter } from './slogan.ts';
import { frontDesk, refundDesk } from './support.ts';

/** The first that knows the request answers it. */
const scripts: Script[] = [
  frontDesk,
  refundDesk,
  currency,
  arithmetic,
  shop,
  fraudCheck,
  orderValidation,
  customerLookup,
  handbook,
  ticketRouting,
  reviewSentiment,
  sloganWriter,
  sloganCritic,
  twoModels,
];

const firstChunkMs = 200;
const chunkMs = 16;

/** A scripted stand-in for a model, so that the templates run without a key. */
export const askDemoModel: Effect<'model'> = async (request, { signal, report }) => {
  signal.throwIfAborted();
  const scene = new Scene(request);
  const reply = scripted(scene);
  const chunks = toChunks(reply ?? offScript(scene));
  const accumulator = new ChatAccumulator(report);
  // Only a page has someone watching.
  if (typeof document === 'undefined') accumulator.add(chunks);
  else await play(chunks, accumulator, signal);
  const demo = reply ? 'scripted' : 'off-script';
  return { ...accumulator.reply({ model: 'demo', history: request.messages }), demo };
};

function scripted(scene: Scene): Reply | undefined {
  for (const script of scripts) {
    const reply = script(scene);
    // Prose will not do where a schema is owed.
    if (reply && !(scene.request.outputSchema && reply.text)) return reply;
  }
  return undefined;
}

function offScript(scene: Scene): Reply {
  const notice = scene.say(
    "I am the **demo model**: a script that knows only the templates' tasks, and this is not one of them. Connect a model to get a real answer.",
    '我是**演示模型**，只会按脚本完成模板中的任务，这个问题不在脚本之内。连接一个模型，即可获得真正的回答。',
  );
  const { outputSchema } = scene.request;
  if (!outputSchema) return { text: notice };
  const label = scene.say('Placeholder from the demo model: connect a model', '演示模型的占位内容：请连接模型');
  return { reasoning: notice, data: placeholder(outputSchema, label) };
}

function toChunks({ reasoning = '', calls = [], data, text = JSON.stringify(data) ?? '' }: Reply): JsonObject[] {
  const deltas: JsonObject[] = [
    ...pieces(reasoning, 4).map((piece) => ({ reasoning_content: piece })),
    ...pieces(text, 4).map((content) => ({ content })),
    ...calls.flatMap(({ name, arguments: values }, index): JsonObject[] => [
      { tool_calls: [{ index, type: 'function', function: { name, arguments: '' } }] },
      ...pieces(JSON.stringify(values), 2).map((piece) => ({
        tool_calls: [{ index, function: { arguments: piece } }],
      })),
    ]),
  ];
  const last = { choices: [{ delta: {}, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' }] };
  return [...deltas.map((delta) => ({ choices: [{ delta }] })), last];
}

function pieces(text: string, length: number): string[] {
  return text.match(new RegExp(`.{1,${length}}`, 'gsu')) ?? [];
}

/** Goes by the clock, so that a busy page or a background tab's slow timers do not stretch the reply. */
async function play(chunks: JsonObject[], accumulator: ChatAccumulator, signal: AbortSignal): Promise<void> {
  const start = performance.now() + firstChunkMs;
  const pace = Math.min(chunkMs, 2000 / chunks.length);
  for (let sent = 0; sent < chunks.length;) {
    await sleep(chunkMs, signal);
    const due = Math.max(0, Math.ceil((performance.now() - start) / pace));
    accumulator.add(chunks.slice(sent, due));
    sent = due;
  }
}
