import { hasFiles } from '../../../core/agent/message.ts';
import type { EffectContext, ModelReply, ModelRequest } from '../../../core/engine/host.ts';
import { fill, FlowError, wordings } from '../../../core/failure.ts';
import type { JsonObject } from '../../../core/json.ts';
import { sleep } from '../../host/sleep.ts';
import { ChatAccumulator } from '../accumulator.ts';
import type { Attachments, Documents } from '../attachments.ts';
import { errors } from '../errors.ts';
import { reviewSentiment, ticketRouting } from './classify.ts';
import { arithmetic, currency } from './currency.ts';
import { invoice } from './invoice.ts';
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
  invoice,
  ticketRouting,
  reviewSentiment,
  sloganWriter,
  sloganCritic,
  twoModels,
];

const firstChunkMs = 200;
const chunkMs = 16;

/** A scripted stand-in for a model, so that the templates run without a key. */
export async function askDemoModel(
  request: ModelRequest,
  context: EffectContext,
  documents?: Documents,
): Promise<ModelReply> {
  const { signal, report } = context;
  signal.throwIfAborted();
  const takes = { pdf: false, webp: false, pictures: false } as const;
  const files = hasFiles(request.messages)
    ? await (await import('../attachments.ts')).prepareFiles(request, { takes, context, documents })
    : undefined;
  const scene = new Scene(files ? withTexts(request, files) : request);
  const known = scripted(scene);
  // A script with a schema may have a place to say that it cannot see.
  const reply = (files && !(known && request.outputSchema) ? aboutPictures(scene, request, files) : undefined) ?? known;
  const chunks = toChunks(reply ?? offScript(scene));
  const accumulator = new ChatAccumulator(report);
  // Only a page has someone watching.
  if (typeof document === 'undefined') accumulator.add(chunks);
  else await play(chunks, accumulator, signal);
  const demo = reply ? 'scripted' : 'off-script';
  return {
    ...accumulator.reply({ model: 'demo', history: request.messages }),
    demo,
    ...(files && { fileTokens: files.tokens }),
  };
}

/** The request with the text of its documents after that of their messages. */
function withTexts(request: ModelRequest, { partsOf }: Attachments): ModelRequest {
  const messages = request.messages.map((message) => {
    const texts =
      message.role === 'user' ? partsOf(message).flatMap((part) => (part.type === 'text' ? part.text : [])) : [];
    return { ...message, content: [message.content, ...texts].join('\n\n') };
  });
  return { ...request, messages };
}

/** Where a schema is owed it fails, since any data would pass for what the picture says. */
function aboutPictures(
  scene: Scene,
  { messages, outputSchema }: ModelRequest,
  { partsOf }: Attachments,
): Reply | undefined {
  const turn = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
  const files = turn
    .flatMap(partsOf)
    .flatMap((part) => (part.type === 'image' ? `"${part.name}"` : []))
    .join(', ');
  if (!files) return undefined;
  const failure = errors.demoPictures({ files });
  if (outputSchema) throw new FlowError(failure);
  return scene.answer(failure.message, fill(wordings.get(failure.code)?.[1] ?? '', failure.values));
}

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
  const [, name, start] = /<file name=(".*")>\n\s*(\S.{0,199})/.exec(scene.text) ?? [];
  const read = start && scene.say(`I read ${name}, which begins:`, `我读取了 ${name}，它的开头是：`);
  if (!outputSchema) return { text: read ? `${read}\n\n> ${start}\n\n${notice}` : notice };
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
