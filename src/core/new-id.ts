const alphabet = 'abcdefghijkmnpqrstuvwxyz23456789';
let unused = new Uint8Array();

/** Not `crypto.randomUUID`, which a page served over plain HTTP lacks. Each character holds five random bits. */
export function newId(length = 12): string {
  // Asking for a thousand bytes costs about as much as asking for one.
  if (unused.length < length) unused = crypto.getRandomValues(new Uint8Array(length + 1024));
  const bytes = unused.subarray(0, length);
  unused = unused.subarray(length);
  return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join('');
}
