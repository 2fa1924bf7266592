const alphabet = 'abcdefghijkmnpqrstuvwxyz23456789';

/** Not `crypto.randomUUID`, which a page served over plain HTTP lacks. Each character holds five random bits. */
export function newId(length = 12): string {
  const bytes = crypto.getRandomValues(new Uint8Array(length));
  return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join('');
}
