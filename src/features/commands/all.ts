import type { Command } from '../editor/command.ts';

const sources = import.meta.glob<() => Command[]>('../*/commands.ts', { eager: true, import: 'commands' });

/** Every feature's commands as they stand now, a group's together. */
export function allCommands(): Command[] {
  const commands = Object.values(sources).flatMap((source) => source());
  const groups = [...new Set(commands.map(({ group }) => group))];
  return groups.flatMap((name) => commands.filter(({ group }) => group === name));
}
