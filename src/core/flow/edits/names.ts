/** Hands out names that differ from `taken` and from each other. A copy of "Agent 2" is "Agent 3". */
export function namer(taken: Iterable<string>, separator: string): (wanted: string) => string {
  const used = new Set(taken);
  const counts = new Map<string, number>();
  const numbering = new RegExp(`(?<=\\D)${separator}\\d+$`);
  return (wanted) => {
    const stem = wanted.replace(numbering, '');
    let count = counts.get(stem) ?? 1;
    let name = wanted;
    while (used.has(name)) name = `${stem}${separator}${++count}`;
    counts.set(stem, count);
    used.add(name);
    return name;
  };
}

/** The longest tool name that every provider accepts. */
const toolNameLength = 64;

/** Like `namer`, for tools: numbering never makes a name too long. */
export function toolNamer(taken: Iterable<string> = []): (wanted: string) => string {
  const distinct = namer(taken, '_');
  return (wanted) => {
    const name = distinct(wanted);
    const outgrew = name.length > toolNameLength && wanted.length <= toolNameLength;
    return outgrew ? distinct(wanted.slice(0, toolNameLength - 8)) : name;
  };
}

/** A name that every provider accepts for a tool, made from any text. */
export function toToolName(text: string): string {
  const plain = text.replace(/\W+/g, '_').replace(/^_+|_$/g, '');
  return (/^[A-Za-z]/.test(plain) ? plain : `tool${plain && '_'}${plain}`).slice(0, toolNameLength);
}

/** What a served flow is called as a tool or a model. A name in another script would leave nothing to tell it by. */
export function servedName({ id, name }: { id: string; name: string }): string {
  return toToolName(/[A-Za-z]/.test(name) ? name : id);
}

/**
 * Names the tools that a server offers. It stays closer to the server's spelling than `toToolName` and `toolNamer`,
 * and must go on doing so: these names are worked out in each run, and recordings hold them.
 */
export function offeredToolNamer(taken: Iterable<string>): (offered: string) => string {
  const used = new Set(taken);
  return (offered) => {
    const stem = offered.replace(/\W/g, '_').replace(/^(?![A-Za-z])/, 'tool_');
    let name = stem.slice(0, toolNameLength);
    for (let n = 2; used.has(name); n++) name = `${stem.slice(0, toolNameLength - `_${n}`.length)}_${n}`;
    used.add(name);
    return name;
  };
}

export function parameterNamer(): (wanted: string) => string {
  const distinct = namer(['__proto__'], '_');
  return (wanted) => distinct(/[a-z]/i.test(wanted) || isAscii(wanted) ? plainName(wanted) : 'value');
}

const plainName = (text: string): string => text.replace(/[^\w.-]+/g, '_').slice(0, 60) || 'value';

/** Some providers take only ASCII in a parameter's name, so any other name has to be told in its description. */
export const isAscii = (text: string): boolean => !/[^ -~]/.test(text);
