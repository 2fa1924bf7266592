export interface Block {
  /** Where the block starts in the whole text. */
  start: number;
  source: string;
  /** Set when the block is one fenced code block, which needs no parser. */
  code?: { language: string; text: string };
}

/** Past this length a list is cut between its items, so that the last block stays cheap to parse. */
const LONG_LIST = 1200;

const FENCE = /^(\s*(?:(?:[-+*]|\d{1,9}[.)])\s+)*)(`{3,}(?!.*`)|~{3,})\s*(\S*)/;
const ITEM = /^ {0,3}(?:[-+*]|\d{1,9}[.)])(?:\s|$)/;
// An item numbered 1 may be the tenth of its list, so a cut there would restart the count.
const ITEM_THAT_KEEPS_ITS_NUMBER = /^(?:[-+*]|(?!1[.)])\d{1,9}[.)]) +\S/;
const LINK_DEFINITION = /^ {0,3}\[(?!\^)[^\]]+\]:\s*\S+(?:\s+["'(].*["')])?\s*$/;
const FOOTNOTE_DEFINITION = /^ {0,3}\[\^[^\]]+\]:/m;

interface Fence {
  marker: string;
  indent: number;
  inList: boolean;
}

function closes(line: string, { marker, indent }: Fence): boolean {
  const [, spaces = '', marks = ''] = /^( *)(`{3,}|~{3,})\s*$/.exec(line) ?? [];
  return marks.startsWith(marker) && spaces.length < indent + 4;
}

/** A block with the link definitions in it. */
type Scanned = Block & { definitions: string };

/**
 * Gives a function that cuts Markdown where the parts render as the whole does. Text added at the end leaves earlier
 * blocks as they are, so those are not read again.
 */
export function blockSplitter(): (text: string) => Block[] {
  let known = '';
  let blocks: Scanned[] = [];
  return (text) => {
    // A line that was unfinished may turn out to belong to the block before it.
    const settled = text.startsWith(known) ? blocks.slice(0, -2) : [];
    blocks = [...settled, ...scan(text, (settled.length > 0 && blocks[settled.length]?.start) || 0)];
    known = text;
    const filled = blocks.filter(({ source }) => /\S/.test(source));
    return shareDefinitions(joinFootnotes(filled, text), blocks.map(({ definitions }) => definitions).join(''));
  };
}

function scan(text: string, from: number): Scanned[] {
  const blocks: Scanned[] = [];
  let fence: Fence | undefined;
  let inList = false;
  let previous = '';
  let offset = from;

  for (const line of text.slice(from).match(/[^\n]*\n|[^\n]+/g) ?? []) {
    let block = blocks.at(-1);
    const atMargin = /^[^ \t\r\n]/.test(line);
    if (fence?.inList && atMargin) fence = undefined;

    if (fence) {
      if (closes(line, fence)) fence = undefined;
      else if (block?.code) block.code.text += line;
    } else {
      const [, prefix = '', marker, language = ''] = FENCE.exec(line) ?? [];
      const item = ITEM.test(line);
      const afterBlank = previous.trim() === '';
      const code = marker && prefix === '' ? { language, text: '' } : undefined;
      const startsAnew = atMargin && afterBlank && !(item && inList);
      const cutsList = inList && (block?.source.length ?? 0) > LONG_LIST && ITEM_THAT_KEEPS_ITS_NUMBER.test(line);
      if (!block || block.code || code || startsAnew || cutsList || /^#{1,6} /.test(line)) {
        block = { start: offset, source: '', code, definitions: '' };
        blocks.push(block);
        inList = false;
      }
      inList ||= item;
      if (marker && (inList || prefix.length < 4)) fence = { marker, indent: inList ? prefix.length : 0, inList };
      if ((afterBlank || LINK_DEFINITION.test(previous)) && LINK_DEFINITION.test(line))
        block.definitions += `${line}\n\n`;
    }
    block!.source += line;
    previous = line;
    offset += line.length;
  }
  return blocks;
}

/** Footnotes are numbered and listed together, so everything from the first one on is one block. */
function joinFootnotes(blocks: Block[], text: string): Block[] {
  if (!text.includes('[^') || !blocks.some(({ source, code }) => !code && FOOTNOTE_DEFINITION.test(source)))
    return blocks;
  const first = blocks.findIndex(({ source, code }) => !code && source.includes('[^'));
  const { start } = blocks[first]!;
  return [...blocks.slice(0, first), { start, source: text.slice(start) }];
}

function shareDefinitions(blocks: Block[], definitions: string): Block[] {
  return blocks.map((block) =>
    definitions && !block.code && block.source.includes(']') ? { ...block, source: definitions + block.source } : block,
  );
}
