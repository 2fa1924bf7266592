import { onDemand } from '../../ui/on-demand.tsx';

export const ChatPanel = onDemand(async () => (await import('./chat-panel.tsx')).ChatPanel);
