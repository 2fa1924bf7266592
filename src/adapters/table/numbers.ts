import { FlowError } from '../../core/failure.ts';
import { errors } from './errors.ts';

export type DecimalMark = '.' | ',';

const shapes: Record<DecimalMark, RegExp> = {
  '.': /^(?:\d*|[1-9]\d{0,2}(?:([,\s'’])\d{3})(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?(?:e[+-]?\d+)?$/i,
  ',': /^(?:\d*|[1-9]\d{0,2}(?:([.\s'’])\d{3})(?:\1\d{3})*)(?:,\d+)?(?:e[+-]?\d+)?$/i,
};

const currency = /^([-+(]?)\s?[$€£¥￥₹₩]\s?|\s?[$€£¥￥₹₩元](?=\)?$)/;

/** What a text means with each decimal mark, spelled plainly. It may mean nothing with one or both. */
export function readingsOf(written: string): Partial<Record<DecimalMark, string>> {
  const bare = written.replace(currency, '$1').replace(/^[−–]/, '-');
  const [, sign = '', digits = ''] = /^([-+]?)(.*)$/s.exec(bare.replace(/^\((.*)\)$|^([^-]*)-$/, '-$1$2'))!;
  const read = (mark: DecimalMark, groups: RegExp): string | undefined =>
    shapes[mark].test(digits) ? sign + digits.replace(groups, '').replace(mark, '.') : undefined;
  return { '.': read('.', /[,\s'’]/g), ',': read(',', /[.\s'’]/g) };
}

/**
 * A number as people and spreadsheets write it, spelled plainly; other text as it is.
 * Only `1,234` and `1.234` can be read both ways. `findMark` settles both, and `pointIsUsual` the second.
 */
export function plainNumber(value: string, findMark: () => DecimalMark | undefined, pointIsUsual: boolean): string {
  const { '.': point, ',': comma } = readingsOf(value);
  if (point === undefined || comma === undefined || point === comma) return point ?? comma ?? value;
  const mark = findMark();
  if (mark) return mark === '.' ? point : comma;
  if (pointIsUsual && value.includes('.')) return point;
  throw new FlowError(errors.ambiguousNumber({ value, first: point, second: comma }));
}

/** The decimal mark of a text that is a number with only one of them. */
export function onlyMark(value: string): DecimalMark | undefined {
  const { '.': point, ',': comma } = readingsOf(value);
  if ((point === undefined) === (comma === undefined)) return undefined;
  return point === undefined ? ',' : '.';
}
