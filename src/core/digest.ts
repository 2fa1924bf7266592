import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';

/** The first bytes of a text's SHA-256, in hexadecimal. */
export function hexDigest(text: string, bytes = 32): string {
  return bytesToHex(sha256(utf8ToBytes(text)).subarray(0, bytes));
}
