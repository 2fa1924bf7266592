export { ChatApprovals, useIsWaiting } from './approval-card.tsx';
export { askApproval } from './approval-dialog.tsx';
