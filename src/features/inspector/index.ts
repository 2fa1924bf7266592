export { commands } from './commands.ts';
export { Inspector } from './inspector.tsx';
export { ProblemsButton } from './problems-button.tsx';
