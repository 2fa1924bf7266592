import { tick } from '../markdown.ts';
import { boxOf, type Content } from './content.ts';

/** The parts of pdf.js's annotations that are read. */
export type Annotation = {
  subtype: string;
  rect: number[];
  hidden?: boolean;
  password?: boolean;
  checkBox?: boolean;
  radioButton?: boolean;
  fieldValue?: string | string[] | null;
  exportValue?: string;
  buttonValue?: string;
  options?: { exportValue: string; displayValue: string }[];
  contentsObj?: { str: string };
  quadPoints?: ArrayLike<number>;
};

/** Puts form values, and what was typed or struck on the page, among its content. Gives the comments. */
export function addAnnotations(content: Content, annotations: Annotation[]): string[] {
  const comments: string[] = [];
  for (const annotation of annotations) {
    const { subtype, rect, contentsObj, quadPoints = [] } = annotation;
    if (annotation.hidden || subtype === 'Link' || subtype === 'Popup') continue;
    const box = boxOf(content.view, rect);
    const said = contentsObj?.str.trim() ?? '';
    const text = (subtype === 'Widget' ? fieldText(annotation) : subtype === 'FreeText' ? said : '')
      .replace(/\s+/g, ' ')
      .trim();
    if (text) {
      const size = Math.min(10, box.bottom - box.top) || 10;
      const y = Math.min((box.top + box.bottom) / 2, box.top + 1.5 * size) + 0.3 * size;
      const left = box.left + 1;
      const right = Math.min(box.right - 1, left + text.length * size * 0.6);
      content.pieces.push({ text, left, right, y, size, space: 0.01, angle: 0, order: content.pieces.length + 1 });
    } else if (said && subtype !== 'Widget') comments.push(`[Comment: ${said}]`);
    if (subtype === 'Stamp' || subtype === 'FileAttachment') content.pictures.push(box);
    if (subtype === 'Ink') content.shapes.push(box);
    for (let at = 0; subtype === 'StrikeOut' && at < quadPoints.length; at += 8) {
      const { left, right, top, bottom } = boxOf(
        content.view,
        [0, 1, 6, 7].map((part) => quadPoints[at + part] ?? 0),
      );
      content.across.push({ at: (top + bottom) / 2, from: left, to: right });
    }
  }
  return comments;
}

function fieldText({
  checkBox,
  radioButton,
  password,
  fieldValue,
  exportValue,
  buttonValue,
  options,
}: Annotation): string {
  if (checkBox || radioButton)
    return tick(Boolean(fieldValue) && fieldValue !== 'Off' && fieldValue === (checkBox ? exportValue : buttonValue));
  if (password) return '';
  return [fieldValue ?? []]
    .flat()
    .map((value) => options?.find((option) => option.exportValue === value)?.displayValue ?? value)
    .join(', ');
}
