import { openArchive } from '../archive.ts';
import type { Reading, ReadOptions, Unread } from '../document.ts';
import { inlineText, listItem, markdownLink, spreadCells, tableOrContent, unreadMark, type Run } from '../markdown.ts';
import { child, elementsOf, findAll, textOf, type Element } from '../markup.ts';
import { numeral } from '../numerals.ts';
import { formula } from './formula.ts';
import { graphicText, readGraphics } from './graphics.ts';
import { mainPart, readPart, targetsOf, type Part } from './parts.ts';

type Slide = Part & { graphics: Map<string, string>; miss: (what: Unread['what'], description?: string) => string };

const numberFormats = {
  alphaLc: 'lowerLetter',
  alphaUc: 'upperLetter',
  romanLc: 'lowerRoman',
  romanUc: 'upperRoman',
  circleNum: 'decimalEnclosedCircle',
  ea1: 'chineseCounting',
};

export async function readPptx(file: File, { onPage }: ReadOptions): Promise<Reading> {
  const archive = await openArchive(file);
  const deck = await mainPart(archive, 'ppt/presentation.xml', 'presentation');
  const order = elementsOf(child(deck.root, 'sldIdLst'));
  const reading: Reading = { sections: [], unread: [] };
  for (const [index, { attributes }] of order.entries()) {
    const page = index + 1;
    const part = await readPart(archive, deck.links.get(attributes.id ?? '')?.target ?? '');
    if (part.root.name !== 'sld') throw new Error(`Slide ${page} is missing.`);
    const miss: Slide['miss'] = (what, description) => {
      reading.unread.push({ what, page });
      return unreadMark({ what, page }, description);
    };
    const slide = { ...part, graphics: await readGraphics(archive, part), miss };
    const texts = shapes(child(part.root, 'cSld', 'spTree'), slide);
    if (findAll(child(part.root, 'cSld', 'bg'), 'blip').length > 0) texts.push(miss('picture'));
    if (/^(?:0|false)$/.test(part.root.attributes.show ?? '')) texts.push('[This slide is hidden]');
    for (const name of targetsOf(part, 'notesSlide')) {
      const notes = await readPart(archive, name);
      const bodies = findAll(notes.root, 'sp').filter((shape) => role(shape) === 'body');
      texts.push(
        bodies
          .map((shape) => body(shape, { ...slide, ...notes }))
          .join('\n')
          .replace(/^./, 'Notes: $&'),
      );
    }
    reading.sections.push({ text: texts.filter(Boolean).join('\n\n'), page });
    onPage?.(page, order.length);
  }
  return reading;
}

/** What a placeholder is for, such as `title`. Unset for a shape that is none. */
function role(shape: Element): string | undefined {
  const placeholder = child(shape, 'nvSpPr', 'nvPr', 'ph');
  return placeholder && (placeholder.attributes.type ?? 'content');
}

const isTitle = (shape: Element): boolean => /title$/i.test(role(shape) ?? '') && role(shape) !== 'subTitle';

/** The title first, and the rest in the slide's own reading order. */
function shapes(tree: Element | undefined, slide: Slide): string[] {
  const ordered = elementsOf(tree).sort((a, b) => Number(isTitle(b)) - Number(isTitle(a)));
  return ordered.flatMap((shape) => {
    const { descr, hidden } = child(elementsOf(shape)[0], 'cNvPr')?.attributes ?? {};
    if (hidden === '1') return [];
    switch (shape.name) {
      case 'grpSp':
        return shapes(shape, slide);
      case 'AlternateContent':
        return shapes(elementsOf(shape)[0], slide);
      case 'pic':
        return slide.miss('picture', descr);
      case 'contentPart':
        return slide.miss('chart');
      case 'graphicFrame': {
        const [grid] = findAll(shape, 'tbl');
        if (grid) return table(grid, slide);
        const graphic = graphicText(shape, slide.graphics);
        return [slide.miss(graphic === undefined ? 'object' : 'chart', descr), graphic ?? ''];
      }
      case 'sp': {
        if (role(shape) === 'sldNum') return [];
        const text = body(shape, slide, /^(?:body|content|obj)$/.test(role(shape) ?? ''));
        if (!text && child(shape, 'spPr', 'blipFill')) return slide.miss('picture', descr);
        return isTitle(shape) && text ? `# ${text.replace(/\s+/g, ' ')}` : text;
      }
      default:
        return [];
    }
  });
}

/** A content placeholder has bullets unless a paragraph says otherwise. */
function body(shape: Element, slide: Slide, hasBullets = false): string {
  const counts: (number | undefined)[] = [];
  const lines = elementsOf(child(shape, 'txBody'), 'p').map((paragraph) => {
    const text = inlineText(elementsOf(paragraph).map((each) => run(each, slide))).trim();
    if (!text) return '';
    const properties = child(paragraph, 'pPr');
    const depth = Math.min(Math.max(Number(properties?.attributes.lvl) || 0, 0), 8);
    const { type, startAt = '1' } = child(properties, 'buAutoNum')?.attributes ?? {};
    counts.length = depth + 1;
    const count = (counts[depth] = type ? (counts[depth] ?? Number(startAt) - 1) + 1 : undefined);
    if (type && count) return listItem(numberMark(count, type), text, depth);
    const isItem = child(properties, 'buChar') ?? (hasBullets && !child(properties, 'buNone'));
    return isItem ? listItem('-', text, depth) : text;
  });
  return lines.filter(Boolean).join('\n');
}

function numberMark(count: number, type: string): string {
  const number = numeral(count, Object.entries(numberFormats).find(([start]) => type.startsWith(start))?.[1] ?? '');
  return type.endsWith('ParenBoth')
    ? `(${number})`
    : number + (type.endsWith('ParenR') ? ')' : type.endsWith('Plain') ? '' : '.');
}

function run(element: Element, { links }: Slide): Run {
  if (element.name === 'br') return { text: '\n' };
  const properties = child(element, 'rPr');
  const { baseline = '', strike = 'noStrike' } = properties?.attributes ?? {};
  const lift = parseFloat(baseline);
  const text = textOf(child(element, 't')) + findAll(element, 'oMath').map(formula).join(' ');
  return {
    text: markdownLink(text, links.get(child(properties, 'hlinkClick')?.attributes.id ?? '')?.target),
    style: strike !== 'noStrike' ? 'struck' : lift > 0 ? 'raised' : lift < 0 ? 'lowered' : undefined,
  };
}

function table(grid: Element, slide: Slide): string {
  const isCovered = ({ attributes }: Element): boolean =>
    [attributes.hMerge, attributes.vMerge].some((flag) => flag === '1' || flag === 'true');
  const rows = elementsOf(grid, 'tr').map((row) =>
    elementsOf(row, 'tc')
      .filter((cell) => !isCovered(cell))
      .map((cell) => ({
        text: body(cell, slide),
        across: Number(cell.attributes.gridSpan ?? 1),
        down: Number(cell.attributes.rowSpan ?? 1),
      })),
  );
  return tableOrContent(spreadCells(rows));
}
