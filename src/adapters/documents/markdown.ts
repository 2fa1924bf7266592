/** A Markdown table whose header is the first row. Short rows are filled up, so that every value keeps its column. */
export function markdownTable(rows: string[][]): string {
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  if (width === 0) return '';
  const line = (cell: (column: number) => string): string =>
    `| ${Array.from({ length: width }, (_, column) => cell(column)).join(' | ')} |`;
  const lines = rows.map((row) => line((column) => cellText(row[column] ?? '')));
  lines.splice(
    1,
    0,
    line(() => '---'),
  );
  return lines.join('\n');
}

function cellText(text: string): string {
  if (!/[|\n]/.test(text)) return text.trim();
  return text
    .replaceAll('|', '\\|')
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .join('<br>');
}
