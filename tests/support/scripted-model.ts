import type { Effect, ModelRequest } from '../../src/core/engine/host.ts';
import type { Reply } from './model-server.ts';

export { calls, says, together } from './model-server.ts';

type Step = Reply | Error;

/** A model without a server. It plays the replies in order, or asks a function for each. An Error is thrown. */
export function scriptedModel(script: Step[] | ((request: ModelRequest, index: number) => Step | Promise<Step>)) {
  const requests: any[] = [];
  const model: Effect<'model'> = async (request, { report }) => {
    const index = requests.push(request) - 1;
    const reply = Array.isArray(script)
      ? (script[index] ?? new Error('The script has run out.'))
      : await script(request, index);
    if (reply instanceof Error) throw reply;
    const {
      text = '',
      reasoning,
      finish,
      usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 },
    } = reply;
    for (const piece of text.match(/.{1,4}/gsu) ?? []) report({ type: 'text', text: piece });
    const calls = reply.calls?.map((call, place) => ({
      id: call.id ?? `call_${index}_${place}`,
      name: call.name,
      arguments: typeof call.arguments === 'string' ? call.arguments : JSON.stringify(call.arguments),
      cut: finish === 'length',
    }));
    const message = { role: 'assistant', content: text, reasoning, calls } as const;
    return { message, finish: finish === 'length' ? 'length' : 'stop', usage, model: 'scripted' };
  };
  return Object.assign(model, { requests });
}
