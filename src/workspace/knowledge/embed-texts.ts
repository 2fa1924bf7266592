import { embed } from '../../adapters/models/embed.ts';
import type { Base } from '../../storage/knowledge.ts';
import { namedConnection } from '../settings/connection.ts';

export async function embedTexts(
  { connection, model }: Required<Base>['embeddings'],
  texts: string[],
  signal: AbortSignal,
): Promise<number[][]> {
  return embed(namedConnection(connection), model, texts, signal);
}
