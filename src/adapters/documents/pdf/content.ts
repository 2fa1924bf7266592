import type { PDFPageProxy } from 'unpdf/pdfjs';
import { combiningAccent, glyphText, reverse, rightToLeft, unknown } from './characters.ts';
import { commonest, type Box, type Piece, type Rule } from './geometry.ts';

export type Matrix = [number, number, number, number, number, number];
type Glyph = { unicode: string; width: number; isSpace: boolean; originalCharCode: number; vmetric?: number[] };
type Font = { name?: string; fontMatrix?: number[]; vertical?: boolean; isType3Font?: boolean };

/** What is drawn on a page. `bars` are filled rectangles, and `shapes` are curves and slanted lines. */
export type Content = {
  pieces: Piece[];
  across: Rule[];
  down: Rule[];
  pictures: Box[];
  bars: Box[];
  shapes: Box[];
  /** From the PDF's own coordinates to those above. */
  view: Matrix;
  area: number;
};

const identity: Matrix = [1, 0, 0, 1, 0, 0];
/** A filled rectangle that is thinner than this is a line. */
const thickestRule = 3;

function multiply(m: Matrix, n: Matrix): Matrix {
  return [
    m[0] * n[0] + m[2] * n[1],
    m[1] * n[0] + m[3] * n[1],
    m[0] * n[2] + m[2] * n[3],
    m[1] * n[2] + m[3] * n[3],
    m[0] * n[4] + m[2] * n[5] + m[4],
    m[1] * n[4] + m[3] * n[5] + m[5],
  ];
}

export function boxOf(m: Matrix, [x0 = 0, y0 = 0, x1 = 1, y1 = 1]: number[] = []): Box {
  const [ax, bx] = [m[0] * x0 + m[2] * y0 + m[4], m[0] * x1 + m[2] * y1 + m[4]];
  const [ay, by] = [m[1] * x0 + m[3] * y0 + m[5], m[1] * x1 + m[3] * y1 + m[5]];
  return { left: Math.min(ax, bx), right: Math.max(ax, bx), top: Math.min(ay, by), bottom: Math.max(ay, by) };
}

/** Whether these arguments open a span that is no part of the page's structure, as one that labels a glyph is. */
export function isSpan(given: unknown[] | null): boolean {
  return given?.[0] === 'Span' && typeof given[1] !== 'number';
}

type Operators = Awaited<ReturnType<PDFPageProxy['getOperatorList']>>;
export type Context = { names: Map<number, string>; labels?: Map<number, string> };

/**
 * Follows a page's drawing operations. They cost about as much as pdf.js's own text extraction, and also give the
 * lines and pictures, which that leaves out. A page whose text lies on its side is turned upright.
 */
export function readContent(page: PDFPageProxy, operators: Operators, context: Context): Content {
  const content = follow(page, operators, context, page.rotate);
  const angle = commonest(
    content.pieces,
    ({ angle }) => angle,
    ({ text }) => text.length,
  );
  return angle !== 0 && angle % 90 === 0 ? follow(page, operators, context, page.rotate - angle + 360) : content;
}

function follow(page: PDFPageProxy, { fnArray, argsArray }: Operators, context: Context, rotation: number): Content {
  const { transform, width, height } = page.getViewport({ scale: 1, rotation });
  const view = transform as Matrix;
  const content: Content = {
    pieces: [],
    across: [],
    down: [],
    pictures: [],
    bars: [],
    shapes: [],
    view,
    area: width * height,
  };
  let state = { matrix: view, font: {} as Font, size: 0, letterGap: 0, wordGap: 0, stretch: 1, leading: 0, rise: 0 };
  const saved: (typeof state)[] = [];
  let line = identity;
  let pen = 0;
  let space = 0;
  let isInSpan = false;
  /** pdf.js is told to skip pictures, as decoding them is slow. What is left of one is a scale at which nothing is drawn. */
  let unused: Matrix | undefined;
  const texts = new Map<Glyph, string>();

  const moveBy = (x: number, y: number): void => {
    [line, pen] = [multiply(line, [1, 0, 0, 1, x, y]), 0];
  };
  const setFont = ([id, size]: [string, number]): void => {
    const font: unknown = page.commonObjs.has(id) && page.commonObjs.get(id);
    const { name, fontMatrix, vertical, isType3Font } = (font || {}) as Font;
    Object.assign(state, { font: { name, fontMatrix, vertical, isType3Font }, size });
  };
  const scaleBy = (matrix: Matrix | null): void => {
    if (matrix) state.matrix = multiply(state.matrix, matrix);
  };

  function textOf(glyph: Glyph, isLabelled: boolean): string {
    let text = texts.get(glyph);
    if (text === undefined) {
      const { name = '' } = state.font;

      text = glyphText((isLabelled && context.labels?.get(glyph.originalCharCode)) || glyph.unicode, name) || unknown;
      // The whole line is reversed later, and a ligature's letters are already in order.
      if (rightToLeft.test(text)) text = reverse(text);
      texts.set(glyph, text);
    }
    return text;
  }

  function show(glyphs: (Glyph | number)[], isLabelled: boolean): void {
    const { font, size: fontSize, letterGap, wordGap, stretch, rise } = state;
    const m = multiply(state.matrix, line);
    const [dx, dy] = font.vertical ? [-m[2], -m[3]] : [m[0] * stretch, m[1] * stretch];
    const unit = fontSize * (font.fontMatrix?.[0] ?? 0.001);
    const sign = Math.sign(fontSize);
    const exact = (Math.atan2(dy * sign, dx * sign) * 180) / Math.PI + 360;
    // The text that recognition lays over a scan is a little askew.
    const angle =
      (Math.abs(exact - Math.round(exact / 90) * 90) < 6 ? Math.round(exact / 90) * 90 : Math.round(exact)) % 360;
    const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
    const [x, y] = [m[4] + m[2] * rise, m[5] + m[3] * rise];
    const [start, step] = [x * cos + y * sin, dx * cos + dy * sin];
    // A font of drawn glyphs may have any unit, and then only its widths tell its size.
    const isOdd = font.isType3Font && Math.abs(unit / fontSize) > 0.005;
    const widest = isOdd ? Math.max(...glyphs.map((glyph) => (typeof glyph === 'number' ? 0 : glyph.width))) : 0;
    const size = Math.hypot(m[2], m[3]) * Math.abs(isOdd ? 1.6 * widest * unit : fontSize);
    let piece: Piece | undefined;
    for (const glyph of glyphs) {
      if (typeof glyph === 'number') {
        pen -= (glyph * fontSize * (font.vertical ? -1 : 1)) / 1000;
        continue;
      }
      const advance = (font.vertical ? -(glyph.vmetric?.[0] ?? -glyph.width) : glyph.width) * unit + letterGap;
      const left = start + pen * step;
      pen += advance + (glyph.isSpace ? wordGap : 0);
      const right = start + pen * step;
      const text = textOf(glyph, isLabelled);
      if (text === ' ') {
        space ||= Math.min(Math.max(right - left, 0.01), 1.5 * size);
        piece = undefined;
        continue;
      }
      const last = content.pieces.at(-1);
      const accent =
        last && left < last.right - 0.2 * size && left > last.left - size && combiningAccent(last.text.slice(-1));
      if (accent) {
        last.text = last.text.slice(0, -1) + (text.replace('ı', 'i') + accent).normalize();
        last.right = right;
      } else if (piece && Math.abs(left - piece.right) < 0.12 * size) {
        piece.text += text;
      } else {
        const baseline = y * cos - x * sin;
        piece = { text, left, right, y: baseline, size, space, angle, order: content.pieces.length };
        const isOnPage = angle !== 0 || (right > 0 && left < width && baseline > 0 && baseline - size < height);
        if (isOnPage && size > 0) content.pieces.push(piece);
        space = 0;
      }
      // Wide letter spacing is also used to reach the next cell, so it counts as part of a glyph only up to a point.
      if (piece) piece.right = right - (letterGap * step > 0.4 * size ? letterGap * step : 0);
    }
  }

  for (const [index, code] of fnArray.entries()) {
    const given = argsArray[index];
    switch (context.names.get(code) ?? '') {
      case 'save':
        saved.push({ ...state });
        break;
      case 'paintFormXObjectBegin':
        saved.push({ ...state });
        scaleBy(given[0]);
        if (given[0]) unused = state.matrix;
        break;
      case 'restore':
      case 'paintFormXObjectEnd':
        if (unused) content.pictures.push(boxOf(unused));
        unused = undefined;
        state = saved.pop() ?? state;
        break;
      case 'transform':
        scaleBy(given);
        unused = state.matrix;
        break;
      case 'beginText':
        [line, pen] = [identity, 0];
        break;
      case 'setTextMatrix':
        [line, pen] = [given[0], 0];
        break;
      case 'setLeadingMoveText':
        state.leading = -given[1];
        moveBy(given[0], given[1]);
        break;
      case 'moveText':
        moveBy(given[0], given[1]);
        break;
      case 'nextLine':
        moveBy(0, -state.leading);
        break;
      case 'setLeading':
        state.leading = given[0];
        break;
      case 'setCharSpacing':
        state.letterGap = given[0];
        break;
      case 'setWordSpacing':
        state.wordGap = given[0];
        break;
      case 'setHScale':
        state.stretch = given[0] / 100;
        break;
      case 'setTextRise':
        state.rise = given[0];
        break;
      case 'setFont':
        setFont(given);
        break;
      case 'setGState':
        for (const [key, value] of given[0]) if (key === 'Font') setFont(value);
        break;
      case 'showText':
        unused = undefined;
        show(given[0], isInSpan && given[0].length === 1);
        break;
      case 'beginMarkedContentProps':
      case 'endMarkedContent':
        isInSpan = isSpan(given);
        break;
      case 'shadingFill':
        unused = undefined;
        break;
      case 'constructPath': {
        const paint = context.names.get(given[0]) ?? '';
        if (paint === 'endPath' || !given[1][0]) break;
        unused = undefined;
        addPath(content, given[1][0], state.matrix, /stroke/i.test(paint));
      }
    }
  }
  return content;
}

/** How many numbers follow each step of a path: move, line, curve, quadratic curve and close. */
const operands = [2, 2, 6, 4, 0];

function addPath(content: Content, path: Float32Array, m: Matrix, isStroked: boolean): void {
  let [x, y, startX, startY] = [0, 0, 0, 0];
  let box: Box | undefined;
  let isBent = false;
  const finish = (): void => {
    if (!box) return;
    if (isBent) content.shapes.push(box);
    if (!isStroked && !addRule(content, box, thickestRule) && !isBent) content.bars.push(box);
  };
  for (let at = 0; at < path.length;) {
    const step = path[at] ?? 0;
    at += 1 + (operands[step] ?? 0);
    const [px = 0, py = 0] = [path[at - 2], path[at - 1]];
    const [toX, toY] = step === 4 ? [startX, startY] : [m[0] * px + m[2] * py + m[4], m[1] * px + m[3] * py + m[5]];
    if (step === 0 || !box) {
      finish();
      [startX, startY, isBent] = [toX, toY, false];
      box = { left: toX, right: toX, top: toY, bottom: toY };
    } else {
      const edge = { left: Math.min(x, toX), right: Math.max(x, toX), top: Math.min(y, toY), bottom: Math.max(y, toY) };
      // A rounded corner is too small to make a drawing of a frame.
      isBent ||= Math.min(edge.right - edge.left, edge.bottom - edge.top) > (step === 1 ? 2 : 13);
      if (isStroked && (step === 1 || step === 4)) addRule(content, edge, 1);
      box.left = Math.min(box.left, toX);
      box.right = Math.max(box.right, toX);
      box.top = Math.min(box.top, toY);
      box.bottom = Math.max(box.bottom, toY);
    }
    [x, y] = [toX, toY];
  }
  finish();
}

function addRule({ across, down }: Content, { left, top, right, bottom }: Box, thickest: number): boolean {
  const [width, height] = [right - left, bottom - top];
  if (Math.min(width, height) > thickest) return false;
  if (width > height) across.push({ at: (top + bottom) / 2, from: left, to: right });
  else down.push({ at: (left + right) / 2, from: top, to: bottom });
  return true;
}
