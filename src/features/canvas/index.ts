export { Canvas } from './canvas.tsx';
export { commands } from './commands.ts';
export { addTool, deleteNodes, removeUse } from './edits/actions.ts';
export { asOneStep } from './edits/edit-canvas.ts';
export { AddToolMenu } from './palette/add-tool-menu.tsx';
export { Palette } from './palette/palette.tsx';
export { openCurlDialog } from './popups.ts';
