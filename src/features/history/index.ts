export { HistoryPanel } from './history-panel.tsx';
export { TracePanel } from './trace-panel.tsx';
