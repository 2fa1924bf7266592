export { openCommandPalette, viewCommands } from './commands.ts';
export { runShortcut } from './shortcuts.ts';
