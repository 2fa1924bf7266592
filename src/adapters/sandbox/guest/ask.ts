/** The only function of the host that QuickJS can call. It carries only text and numbers. */
export type HostFunction = (operation: string, text: string) => string | number;

/** Calls the bridge of that name with JSON values, and throws what it throws. */
export type Ask = <Reply>(operation: string, ...values: unknown[]) => Reply;

const { parse, stringify } = JSON;
const errorTypes: Record<string, ErrorConstructor> = { TypeError, RangeError, SyntaxError };

export function asking(host: HostFunction): Ask {
  return <Reply>(operation: string, ...values: unknown[]): Reply => {
    const reply = host(operation, stringify(values));
    if (typeof reply === 'number') return reply as Reply;
    const { value, error } = parse(reply) as { value: Reply; error?: Error };
    if (!error) return value;
    throw Object.assign(new (errorTypes[error.name] ?? Error)(error.message), { name: error.name });
  };
}
