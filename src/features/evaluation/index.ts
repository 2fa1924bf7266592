import { onDemand } from '../../ui/on-demand.tsx';

export const EvaluationView = onDemand(async () => (await import('./evaluation-view.tsx')).EvaluationView);

export { commands } from './commands.ts';
