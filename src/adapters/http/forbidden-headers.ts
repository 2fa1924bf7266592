/** The Fetch standard's forbidden request headers, and `User-Agent`, which Chrome drops as well. */
const forbidden =
  /^(accept-(charset|encoding)|access-control-request-(headers|method)|connection|content-length|cookie2?|date|dnt|expect|host|keep-alive|origin|referer|set-cookie|te|trailer|transfer-encoding|upgrade|user-agent|via|(proxy|sec)-.*)$/i;

/** Whether a browser silently refuses to send this header. */
export function isForbiddenHeader(name: string): boolean {
  return forbidden.test(name);
}

/** Of these valid names, those that this runtime's `fetch` leaves out. Node's overwrites `Host`. */
export function unsentHeaders(names: string[]): string[] {
  const isKept = (name: string): boolean => new Request('data:,', { headers: [[name, '1']] }).headers.has(name);
  return names.filter((name) => isForbiddenHeader(name) && (/^host$/i.test(name) || !isKept(name)));
}
