import type { Archive } from '../archive.ts';
import { markdownTable } from '../markdown.ts';
import { child, elementsOf, findAll, parseXml, textOf, type Element } from '../markup.ts';
import type { Part } from './parts.ts';

/** By the id of the link: a chart's title and figures, or the words of a diagram. How they are drawn is not read. */
export async function readGraphics(archive: Archive, { links }: Part): Promise<Map<string, string>> {
  const graphics = new Map<string, string>();
  for (const [id, { type, target }] of links) {
    if (type === 'chart') graphics.set(id, chartText(parseXml(await archive.text(target))));
    if (type === 'diagramData')
      graphics.set(
        id,
        paragraphs(parseXml(await archive.text(target)))
          .map((text) => `- ${text}`)
          .join('\n'),
      );
  }
  return graphics;
}

/** What `readGraphics` has for the chart or diagram in this frame. Unset if the frame holds neither. */
export function graphicText(frame: Element, graphics: Map<string, string>): string | undefined {
  const id = findAll(frame, 'chart')[0]?.attributes.id ?? findAll(frame, 'relIds')[0]?.attributes.dm;
  return id === undefined ? undefined : (graphics.get(id) ?? '');
}

export function paragraphs(root: Element | undefined): string[] {
  return findAll(root, 'p')
    .map((paragraph) => findAll(paragraph, 't').map(textOf).join(''))
    .filter(Boolean);
}

function chartText(root: Element): string {
  const points = (source: Element | undefined): Map<string | undefined, string> =>
    new Map(
      findAll(findAll(source, 'lvl')[0] ?? source, 'pt').map((point) => [
        point.attributes.idx,
        textOf(child(point, 'v')),
      ]),
    );
  const rows = findAll(root, 'ser').flatMap((series) => {
    const name = findAll(child(series, 'tx'), 'v').map(textOf).join(' ');
    const [labels, values] = [/^(?:cat|xVal)$/, /^(?:val|yVal)$/].map((names) =>
      elementsOf(series).find((each) => names.test(each.name)),
    );
    const categories = points(labels);
    const isDate = /yy|mmm/i.test(textOf(findAll(labels, 'formatCode')[0]));
    const label = (text = ''): string =>
      isDate && +text > 60 && +text < 3e6 ? new Date((+text - 25_569) * 864e5).toISOString().slice(0, 10) : text;
    return [...points(values)].map(([at, value]) => [name, label(categories.get(at)), value]);
  });
  const table = rows.length > 0 ? markdownTable([['Series', 'Category', 'Value'], ...rows]) : '';
  return [paragraphs(child(root, 'chart', 'title')).join(' '), table].filter(Boolean).join('\n\n');
}
