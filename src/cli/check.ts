import { openFlow } from './open-flow.ts';
import { exitCodes } from './options.ts';
import { print } from './terminal.ts';

export async function check(path: string): Promise<number> {
  await openFlow(path, true);
  print(`${path}: no problems`);
  return exitCodes.succeeded;
}
