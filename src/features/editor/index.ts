export { type Command } from './command.ts';
export { useFlow, useNode, useNodeProblems } from './hooks.ts';
export { openOverlay, OverlayHost } from './overlays.tsx';
export { useQuery } from './use-query.ts';
