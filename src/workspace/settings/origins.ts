/** The origin of a whole web address. */
export function webOrigin(address: string): string | undefined {
  return /^\s*https?:\/\//i.test(address) && URL.canParse(address) ? new URL(address).origin : undefined;
}

/**
 * An origin as a person types one. A path is dropped. With no scheme, this computer means HTTP and a plain domain
 * HTTPS. Any other host could mean either, and is refused.
 */
export function typedOrigin(text: string): string | undefined {
  const typed = text.trim();
  if (/[*\s]/.test(typed)) return undefined;
  if (typed.includes('://')) return webOrigin(typed);
  if (/^(([\w-]+\.)*localhost|127(\.\d+){3}|\[::1\])(:\d+)?(\/|$)/i.test(typed)) return webOrigin(`http://${typed}`);
  return /^[^/:]+\.\p{L}[^/:.]*(:443)?(\/|$)/u.test(typed) ? webOrigin(`https://${typed}`) : undefined;
}
