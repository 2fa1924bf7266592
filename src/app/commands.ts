import { commands as canvas } from '../features/canvas/index.ts';
import { openCommandPalette, viewCommands, runShortcut } from '../features/commands/index.ts';
import type { Command } from '../features/editor/index.ts';
import { commands as evaluation } from '../features/evaluation/index.ts';
import { commands as library } from '../features/library/index.ts';
import { commands as runs } from '../features/runs/index.ts';
import { commands as settings } from '../features/settings/index.ts';
import { commands as tests } from '../features/tests/index.ts';
import { viewStore } from '../workspace/view.ts';

/** Every feature's commands as they stand now, a group's together. */
function allCommands(): Command[] {
  const commands = [
    viewStore.getState().evaluating ? [] : canvas(),
    viewCommands(allCommands),
    library(),
    runs(),
    settings(),
    tests(),
    evaluation(),
  ].flat();
  const groups = [...new Set(commands.map(({ group }) => group))];
  return groups.flatMap((name) => commands.filter(({ group }) => group === name));
}

export const openPalette = (): Promise<void> => openCommandPalette(allCommands);
export const handleShortcut = (event: KeyboardEvent): void => runShortcut(event, allCommands);
