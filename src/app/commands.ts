import { commands as canvas } from '../features/canvas/commands.ts';
import { openCommandPalette, viewCommands } from '../features/commands/commands.ts';
import { runShortcut } from '../features/commands/shortcuts.ts';
import type { Command } from '../features/editor/command.ts';
import { commands as inspector } from '../features/inspector/commands.ts';
import { commands as library } from '../features/library/commands.ts';
import { commands as runs } from '../features/runs/commands.ts';
import { commands as settings } from '../features/settings/commands.ts';
import { commands as tests } from '../features/tests/commands.ts';

/** Every feature's commands as they stand now, a group's together. */
function allCommands(): Command[] {
  const commands = [canvas(), viewCommands(allCommands), inspector(), library(), runs(), settings(), tests()].flat();
  const groups = [...new Set(commands.map(({ group }) => group))];
  return groups.flatMap((name) => commands.filter(({ group }) => group === name));
}

export const openPalette = (): Promise<void> => openCommandPalette(allCommands);
export const handleShortcut = (event: KeyboardEvent): void => runShortcut(event, allCommands);
