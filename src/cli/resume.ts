import { createHash } from 'node:crypto';
import type { FlowFile } from '../core/flow/types.ts';
import { canonical } from '../core/json.ts';
import { wasRefused } from '../runtime/recording/entry.ts';
import type { Changes } from '../runtime/recording/guard.ts';
import type { Journal, KeptRow, Settings, KeptRows } from './journal.ts';
import type { Flags } from './options.ts';
import { report } from './terminal.ts';

export function digest(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 32);
}

/** Moving a card or saving a test changes no result. */
export function settingsOf({ flows, knowledge }: FlowFile, { json, record }: Flags): Settings {
  const logic = flows.map(({ tests: _tests, evaluation: _evaluation, nodes, ...flow }) => ({
    ...flow,
    nodes: nodes.map(({ position: _position, folded: _folded, ...node }) => node),
  }));
  return { flow: digest(canonical([logic, knowledge])), json: json === true, record: record !== undefined };
}

/** The changes that took effect or may have. One that its server turned away can safely be sent again. */
export function inEffect(changes: Changes = []): Changes {
  return changes.filter((entry) => !wasRefused(entry));
}

export function hasSucceeded(row: KeptRow | undefined): boolean {
  return row?.outcome !== undefined && !row.outcome.error;
}

function holdsWork(row: KeptRow): boolean {
  return hasSucceeded(row) || row.outcome?.checkpoint !== undefined || inEffect(row.changes).length > 0;
}

/**
 * What the command goes on from, as its flags say. `numbers` holds the number of each row of the table, by its key.
 * Throws where going on, or starting again, would lose work or mix results without the user's word.
 */
export async function startingPoint(
  journal: Journal,
  numbers: ReadonlyMap<string, number>,
  flags: Flags,
): Promise<KeptRows> {
  const { settings } = journal;
  const fresh: KeptRows = new Map();
  if (flags.answer && !journal.isUnfinished)
    throw new Error(`${flags.checkpoint}: No rows are waiting here, so nothing ran.`);
  if (flags.restart || !(flags.resume || journal.isUnfinished)) return fresh;
  const earlier = await journal.read();
  if (!earlier) {
    throw new Error(
      'There is nothing to resume for this flow and table with these --input, --message, --model and --demo flags. Give them as before, or leave out --resume to run every row.',
    );
  }
  const kept = [...earlier.rows].filter(([key]) => numbers.has(key));
  const isWaiting = [...earlier.rows.values()].some(({ outcome }) => outcome?.checkpoint);
  if (!flags.resume && !flags.answer && !isWaiting) {
    if (!kept.some(([, row]) => holdsWork(row))) return fresh;
    const done = kept.filter(([, row]) => hasSucceeded(row)).length;
    throw new Error(
      `This command was cut short before, with ${done} of ${numbers.size} rows done. Add --resume to run only the rest and print the whole result, or --restart to run every row again.`,
    );
  }

  const edited = [...earlier.rows].flatMap(([key, row]) => (!numbers.has(key) && holdsWork(row) ? row : []));
  const lacking = (['json', 'record'] as const).find((flag) => settings[flag] && !earlier.settings[flag]);
  const hasResults = kept.some(([, row]) => hasSucceeded(row));
  if (lacking && hasResults)
    throw new Error(`The rows that are done ran without --${lacking}. Leave it out, or use --restart, not --resume.`);
  const [firstEdited] = edited;
  const flowChanged = settings.flow !== earlier.settings.flow && kept.some(([, row]) => holdsWork(row));
  const what = flowChanged ? 'The flow has' : firstEdited && `Row ${firstEdited.number} of the table has`;
  if (what && !flags['allow-edits']) {
    throw new Error(
      `${what} changed since it was run. Add --allow-edits to keep the results of the unchanged rows that are done and run the rest as things are now, or use --restart, not --resume.`,
    );
  }

  const rows: KeptRows = new Map();
  // A row that was corrected in its place must still know what it has changed.
  const changesAt = new Map(edited.map(({ number, changes }) => [number, changes]));
  for (const [key, number] of numbers) {
    const changes = changesAt.get(number);
    const row = earlier.rows.get(key) ?? (changes && { changes });
    if (row) rows.set(key, { ...row, number });
  }
  report(`Resuming: ${[...rows.values()].filter(hasSucceeded).length} of ${numbers.size} rows are done.`);
  return rows;
}
