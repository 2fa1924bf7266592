/** Hands out names that differ from all earlier ones, by numbering repeats. */
export function nameGiver(separator: string, reserved: Iterable<string> = []): (wanted: string) => string {
  const counts = new Map([...reserved].map((name) => [name, 1]));
  return (wanted) => {
    let name = wanted;
    let count = counts.get(wanted) ?? 1;
    while (counts.has(name)) name = `${wanted}${separator}${++count}`;
    counts.set(wanted, count).set(name, 1);
    return name;
  };
}

/** Hands out distinct names that every provider accepts for a tool. */
export function toolNameGiver(): (wanted: string) => string {
  const distinct = nameGiver('_');
  return (wanted) => {
    const plain = wanted.replace(/\W+/g, '_').replace(/^_+|_$/g, '');
    const name = /^[A-Za-z]/.test(plain) ? plain : `tool${plain && '_'}${plain}`;
    const whole = distinct(name.slice(0, 64));
    return whole.length <= 64 ? whole : distinct(name.slice(0, 56));
  };
}
