import { openArchive, type Archive } from '../archive.ts';
import type { Unread } from '../document.ts';
import { unreadMark } from '../markdown.ts';
import { child, elementsOf, findAll, parseXml, textOf, type Element } from '../markup.ts';
import { paragraphs } from './graphics.ts';
import { mainPart, readLinks, targetsOf } from './parts.ts';

type Tab = { name: string; hidden: boolean; part: string };

/** What a sheet shows besides its cells: paragraphs of Markdown, and what of it was not read. */
type Overlay = { sheet: string; texts: string[]; unread: Unread[] };

/** A workbook's tabs. No cell is read, so this is quick whatever their size. */
export async function listSheets(file: File): Promise<Tab[]> {
  return tabsOf(await openArchive(file));
}

/** The comments, text boxes, pictures and charts of each visible sheet. */
export async function readOverlays(file: File): Promise<{ overlays: Overlay[]; hasCellPictures: boolean }> {
  const archive = await openArchive(file);
  const overlays: Overlay[] = [];
  for (const tab of await tabsOf(archive)) if (!tab.hidden) overlays.push(await overlayOf(archive, tab));
  // Excel and WPS keep a picture that is placed in a cell apart from its sheet.
  const hasCellPictures = archive.names.some((name) => /\/(?:richValueRel|cellimages)\.xml$/i.test(name));
  return { overlays, hasCellPictures };
}

async function tabsOf(archive: Archive): Promise<Tab[]> {
  const { root, links } = await mainPart(archive, 'xl/workbook.xml', 'workbook');
  return elementsOf(child(root, 'sheets')).map(({ attributes: { name = '', id = '', state = 'visible' } }) => ({
    name,
    hidden: state !== 'visible',
    part: links.get(id)?.target ?? '',
  }));
}

async function overlayOf(archive: Archive, { name: sheet, part }: Tab): Promise<Overlay> {
  const links = await readLinks(archive, part);
  const linked = async (type: string, element: string): Promise<Element[]> => {
    const sources = await Promise.all(targetsOf({ links }, type).map(archive.text));
    return sources.flatMap((source) => findAll(parseXml(source), element));
  };
  const overlay: Overlay = { sheet, texts: [], unread: [] };
  const mark = (what: Unread['what'], description?: string): void => {
    overlay.unread.push({ what, sheet });
    overlay.texts.push(unreadMark({ what }, description));
  };

  for (const target of targetsOf({ links }, 'drawing')) {
    const drawing = parseXml(await archive.text(target));
    overlay.texts.push(...findAll(drawing, 'sp').flatMap(paragraphs));
    for (const picture of findAll(drawing, 'pic')) mark('picture', findAll(picture, 'cNvPr')[0]?.attributes.descr);
    findAll(drawing, 'graphicFrame').forEach(() => mark('chart'));
  }
  [...targetsOf({ links }, 'oleObject'), ...targetsOf({ links }, 'package')].forEach(() => mark('object'));

  // Excel saves each thread a second time as a plain comment, for its older versions.
  const threads = await linked('threadedComment', 'threadedComment');
  const threaded = new Set(threads.map(({ attributes }) => attributes.ref));
  const notes = (await linked('comments', 'comment')).filter(({ attributes }) => !threaded.has(attributes.ref));
  for (const comment of [...notes, ...threads])
    overlay.texts.push(`Comment on ${comment.attributes.ref}: ${textOf(child(comment, 'text')).trim()}`);
  return overlay;
}
