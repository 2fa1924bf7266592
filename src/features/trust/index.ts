export { askApproval } from './approvals.ts';
export { confirmTrust, noteCopied, notePasted } from './untrusted.ts';
