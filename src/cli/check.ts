import { openFlow } from './open-flow.ts';
import { exitCodes } from './options.ts';
import { print } from './terminal.ts';

export async function check(path: string): Promise<number> {
  const { length } = (await openFlow(path, true)).warnings;
  print(length > 0 ? `${path}: can run, with ${length} warning${length > 1 ? 's' : ''}` : `${path}: no problems`);
  return exitCodes.succeeded;
}
