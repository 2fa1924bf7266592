import { openArchive } from '../archive.ts';
import type { Reading, Unread } from '../document.ts';
import {
  inlineText,
  listItem,
  markdownLink,
  spreadCells,
  tableOrContent,
  tick,
  unreadMark,
  type Cell,
  type Run,
  type Style,
} from '../markdown.ts';
import { child, elementsOf, findAll, setting, textOf, type Element } from '../markup.ts';
import { fromSymbolFont } from '../symbols.ts';
import { formula } from './formula.ts';
import { graphicText, readGraphics } from './graphics.ts';
import { createNumberer, type Numberer } from './numbering.ts';
import { isOn, mainPart, readPart, targetsOf, type Part } from './parts.ts';

/** `notes` has the footnotes, endnotes and comments met so far, each with its label. */
type Context = Part & {
  graphics: Map<string, string>;
  styles: Map<string | undefined, Element>;
  number: Numberer;
  notes: Map<string, string>;
  unread: Unread[];
};

/** A paragraph's text, and what stands beside it, such as a text box. */
type Gathered = { runs: Run[]; beside: string[] };

const characters = new Map([
  ['tab', '\t'],
  ['ptab', '\t'],
  ['br', '\n'],
  ['cr', '\n'],
  ['noBreakHyphen', '-'],
]);
/** Tracked changes are read as if accepted. */
const skipped = /Pr$|^(?:del|moveFrom|instrText|rt)$/;

export async function readDocx(file: File): Promise<Reading> {
  const archive = await openArchive(file);
  const main = await mainPart(archive, 'word/document.xml', 'document');
  const partOf = (type: string): Promise<Part> => readPart(archive, targetsOf(main, type)[0] ?? `word/${type}.xml`);
  const shared = {
    styles: new Map(
      elementsOf((await partOf('styles')).root, 'style').map((style) => [style.attributes.styleId, style]),
    ),
    number: createNumberer((await partOf('numbering')).root),
    notes: new Map<string, string>(),
    unread: [],
  };
  const contextOf = async (part: Part): Promise<Context> => ({
    ...shared,
    ...part,
    graphics: await readGraphics(archive, part),
  });
  const margins = async (type: string): Promise<string[]> => {
    const texts = new Set<string>();
    for (const name of targetsOf(main, type)) {
      const context = await contextOf(await readPart(archive, name));
      texts.add(blocks(context.root, context));
    }
    return [...texts];
  };

  const texts = [...(await margins('header')), blocks(main.root, await contextOf(main)), ...(await margins('footer'))];
  for (const type of ['footnote', 'endnote', 'comment']) {
    const context = await contextOf(await partOf(`${type}s`));
    for (const note of elementsOf(context.root, type)) {
      const label = shared.notes.get(type + note.attributes.id);
      if (label) texts.push(`${label}: ${blocks(note, context)}`);
    }
  }
  return { sections: [{ text: texts.filter(Boolean).join('\n\n') }], unread: shared.unread };
}

/** The children that count. Of alternatives for newer and older programs, that is the first. */
function shown(parent: Element): Element[] {
  const children = elementsOf(parent).filter(({ name }) => !skipped.test(name));
  return parent.name === 'AlternateContent' ? children.slice(0, 1) : children;
}

/** The elements of these names, through content controls and other wrappers. */
function within(parent: Element, names: RegExp): Element[] {
  return shown(parent).flatMap((each) => (names.test(each.name) ? each : within(each, names)));
}

function blocks(parent: Element, context: Context): string {
  return within(parent, /^(?:p|tbl|altChunk|oMath)$/)
    .flatMap((block) => {
      if (block.name === 'p') return paragraph(block, context);
      return block.name === 'tbl'
        ? table(block, context)
        : block.name === 'oMath'
          ? formula(block)
          : miss('object', context);
    })
    .filter(Boolean)
    .join('\n\n');
}

function miss(what: Unread['what'], { unread }: Context, description?: string): string {
  unread.push({ what });
  return unreadMark({ what }, description);
}

/** A style and those that it is based on, nearest first. */
function styleChain(id: string | undefined, { styles }: Context): Element[] {
  const chain: Element[] = [];
  for (let style = styles.get(id); id && style && !chain.includes(style); style = styles.get(setting(style, 'basedOn')))
    chain.push(style);
  return chain;
}

function paragraph(element: Element, context: Context): string[] {
  const styleId = setting(element, 'pPr', 'pStyle');
  const chain = styleChain(styleId, context);
  const property = (...path: string[]): string | undefined =>
    [element, ...chain].map((each) => setting(each, 'pPr', ...path)).find(Boolean);
  const gathered: Gathered = { runs: [], beside: [] };
  gather(element, gathered, chain, context);
  const text = inlineText(gathered.runs).trim();

  const list = property('numPr', 'numId');
  const isGone =
    !text &&
    (child(element, 'pPr', 'rPr', 'del') ??
      child(element, 'pPr', 'rPr', 'moveFrom') ??
      child(element, 'pPr', 'sectPr'));
  const item = list && !isGone ? context.number(list, property('numPr', 'ilvl'), styleId) : undefined;
  const named = /^(?:heading ?([1-9])|title)$/i.exec(setting(chain[0], 'name') ?? styleId ?? '');
  const level = named ? Number(named[1] ?? 1) : Number(property('outlineLvl') ?? 9) + 1;
  if (!text) return gathered.beside;
  if (level <= 9)
    return [
      ['#'.repeat(Math.min(level, 6)), item?.mark, text.replace(/\s+/g, ' ')].filter(Boolean).join(' '),
      ...gathered.beside,
    ];
  return [
    item?.mark ? listItem(item.mark, text, item.depth) : text.replace(/^(?=#+ |```)/gm, '\\'),
    ...gathered.beside,
  ];
}

function gather(parent: Element, into: Gathered, chain: Element[], context: Context): void {
  for (const element of shown(parent)) {
    const box = element.name === 'sdt' ? child(element, 'sdtPr', 'checkbox') : undefined;
    if (box) into.runs.push({ text: tick(isOn(child(box, 'checked'))) });
    // A control that was not filled in shows a prompt, which is no value.
    else if (element.name === 'sdt' && isOn(child(element, 'sdtPr', 'showingPlcHdr'))) continue;
    else if (element.name === 'oMath')
      into.runs.push({ text: formula(element) + (parent.name === 'oMathPara' ? '\n' : '') });
    else if (element.name === 'r') run(element, into, chain, context);
    else {
      const from = into.runs.length;
      gather(element, into, chain, context);
      const address = element.name === 'hyperlink' && context.links.get(element.attributes.id ?? '')?.target;
      if (address) into.runs.push({ text: markdownLink(inlineText(into.runs.splice(from)), address) });
    }
  }
}

function run(element: Element, into: Gathered, chain: Element[], context: Context): void {
  const sources = [element, ...styleChain(setting(element, 'rPr', 'rStyle'), context), ...chain].flatMap(
    (each) => child(each, 'rPr') ?? [],
  );
  const property = (name: string): Element | undefined =>
    child(
      sources.find((each) => child(each, name)),
      name,
    );
  if (isOn(property('vanish'))) return;
  const [align, lift] = [property('vertAlign')?.attributes.val, Number(property('position')?.attributes.val)];
  const shift =
    align === 'superscript' || lift >= 6
      ? 'raised'
      : align === 'subscript' || (lift < 0 && /^\d+$/.test(textOf(element)))
        ? 'lowered'
        : undefined;
  const style: Style | undefined = isOn(property('strike')) || isOn(property('dstrike')) ? 'struck' : shift;

  for (const item of within(element, /^(?!AlternateContent$|Choice$)/)) {
    const { name, attributes } = item;
    const note = /^(footnote|endnote|comment)Reference$/.exec(name)?.[1];
    if (name === 't')
      into.runs.push({ text: fromSymbolFont(textOf(item), property('rFonts')?.attributes.ascii ?? ''), style });
    else if (name === 'sym')
      into.runs.push({
        text: fromSymbolFont(String.fromCharCode(parseInt(attributes.char ?? '', 16)), attributes.font ?? ''),
        style,
      });
    else if (name === 'fldChar') into.runs.push({ text: fieldValue(child(item, 'ffData')) });
    else if (name === 'ruby') gather(item, into, chain, context);
    else if (note) into.runs.push({ text: noteLabel(note, attributes.id, context) });
    else if (/^(?:drawing|pict|object)$/.test(name)) drawing(item, into, context);
    else into.runs.push({ text: characters.get(name) ?? '' });
  }
}

/** The check boxes and lists of older forms keep their value in the field. A text field's value is ordinary text. */
function fieldValue(field: Element | undefined): string {
  const [box, list] = [child(field, 'checkBox'), child(field, 'ddList')];
  if (box) return tick(isOn(child(box, 'checked') ?? child(box, 'default')));
  return (
    elementsOf(list, 'listEntry')[Number(setting(list, 'result') ?? setting(list, 'default') ?? 0)]?.attributes.val ??
    ''
  );
}

function noteLabel(type: string, id: string | undefined, { notes }: Context): string {
  // The count of each type is kept under the type's own name.
  const count = Number(notes.get(type) ?? 0) + 1;
  const label = notes.get(type + id) ?? `[^${type === 'footnote' ? '' : `${type}-`}${count}]`;
  if (!notes.has(type + id)) notes.set(type, String(count)).set(type + id, label);
  return label;
}

function drawing(element: Element, { runs, beside }: Gathered, context: Context): void {
  const description = findAll(element, 'docPr')[0]?.attributes.descr;
  const graphic = graphicText(element, context.graphics);
  const boxes = findAll(element, 'txbxContent');
  if (graphic !== undefined) beside.push(miss('chart', context, description), graphic);
  else if (element.name === 'object') runs.push({ text: miss('object', context) });
  else if (within(element, /^(?:blip|imagedata|txbxContent)$/).some(({ name }) => name !== 'txbxContent'))
    runs.push({ text: miss('picture', context, description) });
  else if (boxes.length === 0 && within(element, /^(?:wgp|wpc|group)$/).length > 0)
    runs.push({ text: miss('chart', context, description) });
  // A watermark's words are an attribute.
  beside.push(
    ...boxes.map((box) => blocks(box, context)),
    ...findAll(element, 'textpath').map(({ attributes }) => attributes.string ?? ''),
  );
}

function table(element: Element, context: Context): string {
  let above = new Map<number, Cell>();
  const rows = within(element, /^tr$/)
    .filter((row) => !child(row, 'trPr', 'del'))
    .map((row) => {
      let column = Number(setting(row, 'trPr', 'gridBefore') ?? 0);
      const cells: Cell[] = column > 0 ? [{ text: '', across: column }] : [];
      const placed = new Map<number, Cell>();
      for (const cell of within(row, /^tc$/)) {
        const continued = (name: string): boolean =>
          child(cell, 'tcPr', name) !== undefined && setting(cell, 'tcPr', name) !== 'restart';
        const across = Number(setting(cell, 'tcPr', 'gridSpan') ?? 1);
        const merged = continued('vMerge') ? above.get(column) : continued('hMerge') ? cells.at(-1) : undefined;
        const made = { text: merged?.text ?? blocks(cell, context), across };
        cells.push(made);
        placed.set(column, made);
        column += across;
      }
      above = placed;
      return cells;
    });
  return tableOrContent(spreadCells(rows));
}
