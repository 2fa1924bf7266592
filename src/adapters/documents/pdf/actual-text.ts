import { limits } from '../../../core/limits.ts';

const labelledGlyph =
  /\/ActualText\s*(?:<FEFF([\dA-F]+)>|\(([ -'*-[\]-~]+)\))\s*>>\s*BDC[^<]{0,80}<([\dA-F]{2,4})>\s*Tj\s*EMC/gi;

/**
 * Browsers print a ligature as a glyph without a meaning, and label it with its letters. pdf.js drops the label, so
 * this finds the labels in the file itself. They are by glyph code, and a code that fonts disagree on has none.
 */
export async function glyphLabels(file: File): Promise<Map<number, string>> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  // This decoder gives one character for each byte, so places in the text are places in the file.
  const decoder = new TextDecoder('latin1');
  const source = decoder.decode(bytes);
  const labels = new Map<number, string>();
  let unpacked = 0;
  for (const { 0: head, 1: length, index } of source.matchAll(
    /<<\s*\/Filter\s*\/FlateDecode\s*\/Length (\d+)\s*>>\s*stream\r?\n/g,
  )) {
    const packed = new Blob([bytes.subarray(index + head.length, index + head.length + Number(length))]);
    const reader = packed.stream().pipeThrough(new DecompressionStream('deflate')).getReader();
    let content = '';
    for (;;) {
      const piece = await reader.read().catch(() => undefined);
      if (!piece?.value) break;
      if ((unpacked += piece.value.length) > limits.unpackedBytes) return labels;
      content += decoder.decode(piece.value);
    }
    for (const [, hex = '', plain, glyph = ''] of content.matchAll(labelledGlyph)) {
      const label = plain ?? hex.replace(/.{4}/g, (unit) => String.fromCharCode(parseInt(unit, 16)));
      const code = parseInt(glyph, 16);
      labels.set(code, (labels.get(code) ?? label) === label ? label : '');
    }
  }
  return labels;
}
