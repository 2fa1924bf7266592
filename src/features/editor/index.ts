export { type Command } from './command.ts';
export { useFlow, useNode, useNodeProblems, useQuery } from './hooks.ts';
export { openOverlay, OverlayHost } from './overlays.tsx';
