export { confirmApp, confirmTrust, noteCopied, notePasted } from './untrusted.ts';
