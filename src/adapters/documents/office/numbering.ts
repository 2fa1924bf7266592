import { cached } from '../../../core/cached.ts';
import { child, elementsOf, findAll, setting, type Element } from '../markup.ts';
import { numeral } from '../numerals.ts';
import { fromSymbolFont } from '../symbols.ts';

/** Counts an item of a list, and gives its mark. `level` is unset where the paragraph's style decides it. */
export type Numberer = (
  list: string,
  level: string | undefined,
  style?: string,
) => { mark: string; depth: number } | undefined;

/** Word stores no numbers, only the rules for counting them. */
export function createNumberer(numbering: Element): Numberer {
  const lists = new Map(elementsOf(numbering, 'num').map((list) => [list.attributes.numId, list]));
  const schemes = elementsOf(numbering, 'abstractNum');
  const byId = new Map(schemes.map((scheme) => [scheme.attributes.abstractNumId, scheme]));
  /** Lists of one scheme go on from each other, unless they say where to start. */
  const counters = new Map<Element, number[]>();
  const restarted = new Set<Element>();

  return (id, level, style) => {
    const list = lists.get(id);
    const named = byId.get(setting(list, 'abstractNumId'));
    const link = setting(named, 'numStyleLink');
    const scheme = (link && schemes.find((each) => setting(each, 'styleLink') === link)) || named;
    if (!scheme) return undefined;
    const at = (name: string, parent: Element | undefined, depth: number): Element | undefined =>
      elementsOf(parent, name).find(({ attributes }) => Number(attributes.ilvl) === depth);
    const rules = (depth: number): Element | undefined =>
      child(at('lvlOverride', list, depth), 'lvl') ?? at('lvl', scheme, depth);
    const start = (depth: number): number =>
      [setting(at('lvlOverride', list, depth), 'startOverride'), setting(rules(depth), 'start')]
        .map(Number)
        .find(Number.isSafeInteger) ?? 1;
    const ofStyle = elementsOf(scheme, 'lvl').find((each) => style && setting(each, 'pStyle') === style);
    const depth = Math.min(Math.max(Number(level ?? ofStyle?.attributes.ilvl) || 0, 0), 8);
    const own = rules(depth);

    const counts = cached(counters, scheme, () => []);
    const override = at('lvlOverride', list, depth);
    const restarts = override && child(override, 'startOverride') && !restarted.has(override);
    if (restarts) restarted.add(override);
    for (let above = 0; above < depth; above++) counts[above] ??= start(above);
    counts[depth] = restarts ? start(depth) : (counts[depth] ?? start(depth) - 1) + 1;
    for (let below = depth + 1; below < counts.length; below++)
      if (depth < Number(setting(rules(below), 'lvlRestart') ?? below)) Reflect.deleteProperty(counts, below);

    const pattern = setting(own, 'lvlText') ?? `%${depth + 1}.`;
    if (setting(own, 'numFmt') === 'bullet') {
      const symbol = fromSymbolFont(pattern, child(own, 'rPr', 'rFonts')?.attributes.ascii ?? '');
      return { mark: /^[☐☑☒✓✔✗✘]$/.test(symbol) ? `- ${symbol}` : '-', depth };
    }
    const mark = pattern.replace(/%(\d)/g, (_, place: string) => {
      const format = child(own, 'isLgl') ? 'decimal' : findAll(rules(+place - 1), 'numFmt').at(-1)?.attributes.val;
      return numeral(counts[+place - 1] ?? start(+place - 1), format ?? 'decimal');
    });
    return { mark: mark.trim(), depth };
  };
}
