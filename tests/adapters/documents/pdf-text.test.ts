import { expect, test } from 'vitest';
import { cleanPdfText } from '../../../src/adapters/documents/pdf-text.ts';

test('radicals that a PDF names in place of characters become those characters', () => {
  expect(cleanPdfText('\u2ed3期\u2ed4店\u2f08员\u2ec5附\u2eda，客\u2f3e')).toBe('长期门店人员见附页，客户');
});

test('a Chinese word that wraps is joined, and English lines are not', () => {
  expect(cleanPdfText('加班\n费用 paid\ntwice')).toBe('加班费用 paid\ntwice');
});

test('a page of glyph codes is no text, while a stray symbol is only dropped', () => {
  expect(cleanPdfText('\u0001\u0002!\u0003\ue001 #')).toBe('');
  expect(cleanPdfText('\uf0b7Refunds take a week')).toBe('Refunds take a week');
});
