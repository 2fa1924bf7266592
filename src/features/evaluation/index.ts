import { onDemand } from '../../ui/on-demand.tsx';

export const EvaluationView = onDemand(async () => (await import('./evaluation-view.tsx')).EvaluationView);

export { offerComparison } from './before-publish.ts';
export { commands } from './commands.ts';
