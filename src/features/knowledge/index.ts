export { BasePicker } from './base-picker.tsx';
export { BasesPanel } from './bases-panel.tsx';
