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
