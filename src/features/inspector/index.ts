import { onDemand } from '../../ui/on-demand.tsx';

export const Inspector = onDemand(async () => (await import('./inspector.tsx')).Inspector);

export { ProblemsButton } from './problems-button.tsx';
