import type { Flow, FlowFile } from '../../core/flow/types.ts';
import { currentSettings } from '../../workspace/settings/store.ts';
import { placesInFile, replaceInFile } from './file-places.ts';
import { askUser } from './review.ts';

/** A copy of the file as it may leave the page. Undefined if the user backed out. */
export async function reviewFile(
  file: FlowFile,
  purpose: 'export' | 'link',
  choose = askUser,
): Promise<FlowFile | undefined> {
  await currentSettings();
  const replaced = await choose(placesInFile(file), purpose);
  if (!replaced || replaced.length === 0) return replaced && file;
  const reviewed = replaceInFile(file, replaced);
  const [main, ...subflows] = reviewed.flows;
  if (!main.tests) return reviewed;
  const tests = await (await import('../tests/mend-test.ts')).mendTests(file, reviewed, replaced);
  return tests && { ...reviewed, flows: [{ ...main, tests } satisfies Flow, ...subflows] };
}
