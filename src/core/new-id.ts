const alphabet = 'abcdefghijkmnpqrstuvwxyz23456789';

/** Not `crypto.randomUUID`, which a page served over plain HTTP lacks. Each character holds five random bits. */
export function newId(length = 12): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(length)), (byte) => alphabet[byte % alphabet.length]).join(
    '',
  );
}
