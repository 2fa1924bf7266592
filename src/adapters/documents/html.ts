import type { Reading, Unread } from './document.ts';
import {
  inlineText,
  listItem,
  markdownLink,
  spreadCells,
  tableOrContent,
  tick,
  unreadMark,
  type Run,
  type Style,
} from './markdown.ts';
import { child, elementsOf, findAll, parseHtml, textOf, type Element } from './markup.ts';
import { numeral } from './numerals.ts';

const unseen = /^(?:script|style|title|template|noscript|nav|datalist|rp|annotation|annotation-xml)$/;
const blocks =
  /^(?:p|div|section|article|main|header|footer|aside|dl|dt|dd|figure|figcaption|details|summary|address|form|fieldset|legend|center|hr|li|caption|tr|td|th)$/;
const styles = new Map<string, Style>([
  ['sup', 'raised'],
  ['sub', 'lowered'],
  ['s', 'struck'],
  ['del', 'struck'],
  ['strike', 'struck'],
]);
const listFormats = new Map([
  ['a', 'lowerLetter'],
  ['A', 'upperLetter'],
  ['i', 'lowerRoman'],
  ['I', 'upperRoman'],
]);

export function readHtml(source: string): Reading {
  const unread: Unread[] = [];
  const page = parseHtml(source);
  const classStyles = stylesByClass(findAll(page, 'style').map(textOf).join(''));

  function miss(what: Unread['what'], description?: string): string {
    unread.push({ what });
    return unreadMark({ what }, description);
  }

  /** The Markdown of what is inside an element. */
  function content(parent: Element, inherited?: Style, gap = '\n\n'): string {
    const parts: string[] = [];
    let runs: Run[] = [];
    const endParagraph = (block = ''): void => {
      parts.push(
        inlineText(runs)
          .replace(/ *\n */g, '\n')
          .replace(/ {2,}/g, ' ')
          .trim(),
        block,
      );
      runs = [];
    };
    const visit = (node: Element | string, outer?: Style): void => {
      if (typeof node === 'string') return void runs.push({ text: node.replace(/\s+/g, ' '), style: outer });
      const { name, attributes } = node;
      if (isHidden(node)) return;
      const byClass = attributes.class
        ?.split(' ')
        .map((each) => classStyles.get(each))
        .find(Boolean);
      const style = styles.get(name) ?? cssStyle(attributes.style) ?? byClass ?? outer;
      const block = blockOf(node, style);
      if (block !== undefined) return endParagraph(block);
      const inline = inlineOf(node);
      if (inline !== undefined) return void runs.push({ text: inline, style });
      const [start, isBlock] = [runs, blocks.test(name)];
      if (isBlock) endParagraph();
      const from = runs.length;
      for (const each of node.children) visit(each, style);
      if (isBlock) endParagraph();
      else if (name === 'a' && runs === start)
        runs.push({ text: markdownLink(inlineText(runs.splice(from)), attributes.href) });
    };
    for (const node of parent.children) visit(node, inherited);
    endParagraph();
    return parts.filter(Boolean).join(gap);
  }

  function blockOf(element: Element, style?: Style): string | undefined {
    const { name } = element;
    if (/^h[1-6]$/.test(name))
      return content(element, style, ' ')
        .replaceAll('\n', ' ')
        .replace(/^./, `${'#'.repeat(Number(name[1]))} $&`);
    if (name === 'blockquote') return content(element, style).replace(/^/gm, '> ');
    if (name === 'ul' || name === 'ol') return list(element, style);
    if (name === 'table') return table(element, style);
    if (name !== 'pre') return undefined;
    const code = preformatted(element).replace(/^\n|\n$/g, '');
    const fence = code.includes('```') ? '~~~~' : '```';
    return `${fence}\n${code}\n${fence}`;
  }

  function inlineOf(element: Element): string | undefined {
    const { name, attributes } = element;
    switch (name) {
      case 'br':
        return '\n';
      case 'img':
        // An empty description says that the picture is decoration.
        return attributes.alt === '' || Number(attributes.width) < 3 ? '' : miss('picture', attributes.alt);
      case 'svg':
        if (attributes['aria-hidden'] === 'true') return '';
        return miss(
          'chart',
          attributes['aria-label'] ?? [...findAll(element, 'title'), ...findAll(element, 'text')].map(textOf).join(' '),
        );
      case 'canvas':
        return miss('chart', textOf(element));
      case 'iframe':
      case 'object':
      case 'embed':
      case 'video':
      case 'audio':
        return miss('object', attributes.title);
      case 'math':
        return formula(element);
      case 'rt':
        return `(${textOf(element)})`;
      case 'select': {
        const options = findAll(element, 'option');
        const chosen = options.filter((option) => 'selected' in option.attributes);
        return ` ${(chosen.length > 0 || 'multiple' in attributes ? chosen : options.slice(0, 1)).map(textOf).join(', ')} `;
      }
      case 'input':
        if (/^(?:checkbox|radio)$/i.test(attributes.type ?? '')) return ` ${tick('checked' in attributes)} `;
        return /^(?:hidden|password)$/i.test(attributes.type ?? '') ? '' : ` ${attributes.value ?? ''} `;
      default:
        return undefined;
    }
  }

  function list({ name, attributes, children }: Element, style?: Style): string {
    const step = 'reversed' in attributes ? -1 : 1;
    const count = children.filter((node) => typeof node !== 'string' && node.name === 'li').length;
    let number = Number(attributes.start ?? (step < 0 ? count : 1)) - step;
    const items = children.map((node) => {
      const text = content({ name, attributes, children: [node] }, style, '\n');
      if (typeof node === 'string' || node.name !== 'li') return text.replace(/^(?=.)/gm, '  ');
      if (isHidden(node)) return '';
      number = Number(node.attributes.value ?? number + step);
      return listItem(name === 'ul' ? '-' : `${numeral(number, listFormats.get(attributes.type ?? '') ?? '')}.`, text);
    });
    return items.filter(Boolean).join('\n');
  }

  function table(element: Element, style?: Style): string {
    const foot = findAll(child(element, 'tfoot'), 'tr');
    const rows = [...findAll(element, 'tr').filter((row) => !foot.includes(row)), ...foot].filter(
      (row) => !isHidden(row),
    );
    const cells = rows.map((row) =>
      elementsOf(row)
        .filter((cell) => /^t[dh]$/.test(cell.name) && !isHidden(cell))
        .map((cell) => ({
          text: content({ ...cell, children: [cell] }, cssStyle(row.attributes.style) ?? style),
          across: Number(cell.attributes.colspan ?? 1),
          down: cell.attributes.rowspan === '0' ? rows.length : Number(cell.attributes.rowspan ?? 1),
        })),
    );
    // A caption, and whatever else a browser would move out in front of the table.
    const loose = element.children.filter(
      (node) => typeof node === 'string' || (node.name !== 'tr' && findAll(node, 'tr').length === 0),
    );
    return [content({ ...element, children: loose }), tableOrContent(spreadCells(cells))].filter(Boolean).join('\n\n');
  }

  return { sections: [{ text: content(page) }], unread };
}

function isHidden({ name, attributes }: Element): boolean {
  return unseen.test(name) || 'hidden' in attributes || /display:\s*none/i.test(attributes.style ?? '');
}

function cssStyle(css = ''): Style | undefined {
  if (css.includes('line-through')) return 'struck';
  const shift = /vertical-align:\s*(super|sub)\b/.exec(css)?.[1];
  return shift === 'super' ? 'raised' : shift ? 'lowered' : undefined;
}

/** Word processors export raised and struck text as classes. Only rules for a class alone are followed. */
function stylesByClass(css: string): Map<string, Style | undefined> {
  const rules = css.split('}').map((rule) => rule.split('{'));
  return new Map(
    rules.flatMap(([selector = '', body]) =>
      cssStyle(body) ? [[selector.trim().replace(/^\w*\./, ''), cssStyle(body)]] : [],
    ),
  );
}

function preformatted(node: Element | string): string {
  return typeof node === 'string' ? node : node.name === 'br' ? '\n' : node.children.map(preformatted).join('');
}

/** MathML as LaTeX. */
function formula(math: Element): string {
  const write = (element: Element): string => {
    if (unseen.test(element.name)) return '';
    const parts = elementsOf(element).map(write);
    const [a, b, c] = parts;
    if (element.name === 'mfrac') return `\\frac{${a}}{${b}}`;
    if (element.name === 'msqrt') return `\\sqrt{${parts.join('')}}`;
    if (element.name === 'mroot') return `\\sqrt[${b}]{${a}}`;
    if (/^m(?:sup|over)$/.test(element.name)) return `${a}^{${b}}`;
    if (/^m(?:sub|under)$/.test(element.name)) return `${a}_{${b}}`;
    if (/^m(?:subsup|underover)$/.test(element.name)) return `${a}_{${b}}^{${c}}`;
    if (element.name === 'mfenced') return `(${parts.join(',')})`;
    if (element.name === 'mtable') return `\\begin{matrix}${parts.join(' \\\\ ')}\\end{matrix}`;
    return parts.length > 0 ? parts.join(element.name === 'mtr' ? ' & ' : '') : textOf(element).trim();
  };
  return `$${math.attributes.alttext ?? write(math)}$`;
}
