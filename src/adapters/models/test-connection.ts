import type { ToolSpec } from '../../core/agent/message.ts';
import { toFailure } from '../../core/failure.ts';
import { askModel } from './ask.ts';
import type { Connection } from './connection.ts';

export type ConnectionTest = {
  /** As the server names it. */
  model: string;
  durationMs: number;
  /** False when the model answers but refuses a request with tools, so that it cannot drive an agent. */
  tools: boolean;
};

const probe: ToolSpec = {
  name: 'echo',
  description: 'Repeats a text. Not needed now.',
  parameters: { type: 'object', properties: { text: { type: 'string' } } },
};

/** Asks the connection's model for one word, without retries. Throws the failure that a run would meet. */
export async function testConnection(
  connection: Connection,
  signal = new AbortController().signal,
): Promise<ConnectionTest> {
  const attempt = async (tools: ToolSpec[]): Promise<ConnectionTest> => {
    const start = performance.now();
    const { model } = await askModel(
      { ...connection, maxRetries: 0 },
      { system: '', messages: [{ role: 'user', content: 'Reply with the word OK.' }], tools },
      { signal, span: 'test', report: () => {} },
    );
    return { model, durationMs: Math.round(performance.now() - start), tools: tools.length > 0 };
  };
  return attempt([probe]).catch((error: unknown) => {
    if (toFailure(error).code !== 'model.noTools') throw error;
    return attempt([]);
  });
}
