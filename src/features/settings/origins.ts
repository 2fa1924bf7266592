/** The origin of a whole web address. */
export function webOrigin(address: string): string | undefined {
  return /^\s*https?:\/\//i.test(address) && URL.canParse(address) ? new URL(address).origin : undefined;
}

/** An origin as a person types one: a bare host means HTTPS, and a path is dropped. */
export function typedOrigin(text: string): string | undefined {
  if (/[*\s]/.test(text.trim())) return undefined;
  return webOrigin(text.includes('://') ? text : `https://${text.trim()}`);
}
