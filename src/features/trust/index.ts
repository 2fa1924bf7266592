export { confirmTrust, noteCopied, notePasted } from './untrusted.ts';
