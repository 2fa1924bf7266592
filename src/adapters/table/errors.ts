import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('table', {
  workbook: [
    '"{file}" is a kind of workbook that cannot be read. Save it as xlsx or "CSV UTF-8".',
    '无法读取“{file}”这类工作簿。请另存为 xlsx 或“CSV UTF-8”。',
  ],
  damagedWorkbook: [
    '"{file}" could not be read: it is damaged, protected by a password, or not really an xlsx file. Open it in its own program and save a plain copy.',
    '无法读取“{file}”：文件已损坏、设有密码，或并非真正的 xlsx 文件。请用原程序打开，并另存一份普通副本。',
  ],
  noSheet: [
    '"{file}" has no sheet named "{sheet}" with anything in it. Choose one of: {sheets}.',
    '“{file}”中没有名为“{sheet}”且有内容的工作表。请从中选择：{sheets}。',
  ],
  inSheet: [
    '{cause} That is its sheet "{sheet}". You can choose another: {others}.',
    '{cause}这是其中的工作表“{sheet}”。也可以改选：{others}。',
  ],
  noSheets: ['"{file}" is not a workbook, so it has no sheet to choose.', '“{file}”不是工作簿，没有可选择的工作表。'],
  otherSheets: [
    'Only the sheet "{sheet}" is read. The workbook also has: {others}.',
    '只读取了工作表“{sheet}”。工作簿中还有：{others}。',
  ],
  uncalculated: [
    'The formula {formula} was saved without its result. Open the workbook in a spreadsheet program and save it.',
    '公式 {formula} 没有保存计算结果。请用电子表格程序打开工作簿并重新保存。',
  ],
  tooManyCells: [
    'A sheet of "{file}" spans more than {limit} cells. Split it, or clear the cells far from the table.',
    '“{file}”中有工作表的范围超过了 {limit} 个单元格。请拆分，或清除远离表格的单元格。',
  ],
  longCell: [
    'Row {row}, column "{column}" has more than the 32,767 characters that a workbook holds in a cell. Export CSV instead.',
    '第 {row} 行“{column}”列超过了工作簿单元格的上限 32,767 个字符。请改为导出 CSV。',
  ],
  worker: [
    'The work on the table stopped unexpectedly. Reload the page and try again.',
    '表格处理意外中断。请刷新页面后重试。',
  ],
  badJson: ['"{file}" is not valid JSON: {cause}', '“{file}”不是有效的 JSON：{cause}'],
  notAList: [
    '"{file}" holds one JSON object. A table is a list of objects, or one whole object on each line.',
    '“{file}”中只有一个 JSON 对象。表格应是对象的列表，或每行一个完整的对象。',
  ],
  itemNotAnObject: [
    'Item {item} of the list in "{file}" is not an object. Write each row like {example}.',
    '“{file}”列表中的第 {item} 项不是对象。每一行请写成 {example} 的形式。',
  ],
  resultCount: [
    'The table has {rows} rows, but there are {count} results. Pass the rows that runRows gave for it.',
    '表格有 {rows} 行，但结果有 {count} 个。请传入 runRows 为该表格返回的 rows。',
  ],
  titles: ['Left out above the header: {text}', '已忽略表头上方的内容：{text}'],
  unfilled: [
    'No column fills {fields}, so every row runs with the default, or with no value.',
    '没有与 {fields} 对应的列，因此每一行都会使用默认值，或不带该值运行。',
  ],
  unfilledBesideUnread: [
    'No column fills {fields}, and no field reads {columns}.',
    '没有与 {fields} 对应的列，也没有字段读取 {columns}。',
  ],
  tooLarge: ['"{file}" is larger than {limit} MB. Split it.', '“{file}”超过了 {limit} MB，请拆分文件。'],
  tooManyRows: [
    '"{file}" has more than {limit} rows, the most that a batch takes. Split it.',
    '“{file}”超过了批量运行的上限 {limit} 行，请拆分文件。',
  ],
  tooManyColumns: [
    '"{file}" has more than {limit} columns. Keep only those that you need.',
    '“{file}”超过了 {limit} 列，请只保留需要的列。',
  ],
  encoding: [
    '"{file}" is not {encoding} text. Choose its encoding (Excel saves Chinese CSV as GB18030, Japanese as Shift-JIS, and "Unicode text" as UTF-16), or save it as "CSV UTF-8".',
    '“{file}”不是 {encoding} 文本。请选择它的编码（Excel 保存的中文 CSV 为 GB18030，日文为 Shift-JIS，“Unicode 文本”为 UTF-16），或另存为“CSV UTF-8”。',
  ],
  notTable: [
    '"{file}" is not a table of text. Use an xlsx, CSV, TSV or JSON file.',
    '“{file}”不是文本表格。请使用 xlsx、CSV、TSV 或 JSON 文件。',
  ],
  nul: [
    'Line {line} of "{file}" holds a NUL character. If the file is UTF-16, choose that encoding; otherwise remove the character.',
    '“{file}”第 {line} 行含有 NUL 字符。如果文件是 UTF-16 编码，请选择该编码；否则请删除这个字符。',
  ],
  summary: [
    'Row {row} looks like a total under the table ("{value}"), so it is not run. If it is data, move it up or fill in its other cells.',
    '第 {row} 行像是表格末尾的合计（“{value}”），因此未运行。如果它是数据，请将其上移或补全其余单元格。',
  ],
  noRows: [
    '"{file}" has no rows. A table needs a header that names its columns, and a row under it.',
    '“{file}”中没有数据行。表格需要一行列名，以及其下的至少一行数据。',
  ],
  quotes: [
    'Row {row} of "{file}" has a quotation mark that is not closed where its cell ends. Inside a quoted cell, write it twice.',
    '“{file}”第 {row} 行的引号没有在单元格末尾闭合。带引号的单元格中，引号需要写两次。',
  ],
  inLine: ['Line {row} of "{file}": {cause}', '“{file}”第 {row} 行：{cause}'],
  notAnObject: [
    'Line {row} of "{file}" is not a JSON object. JSON Lines has one whole object on each line.',
    '“{file}”第 {row} 行不是 JSON 对象。JSON Lines 的每一行都应是一个完整的对象。',
  ],
  noColumn: [
    '"{file}" has no column for "{field}". Its columns are: {columns}.',
    '“{file}”中没有与“{field}”对应的列。现有的列：{columns}。',
  ],
  noChosenColumn: [
    '"{file}" has no column "{column}" to read "{field}" from. Its columns are: {columns}.',
    '“{file}”中没有可供“{field}”读取的“{column}”列。现有的列：{columns}。',
  ],
  twoColumns: [
    '"{file}" has more than one column named "{field}". Rename all but one.',
    '“{file}”中有多个名为“{field}”的列。请只保留一个，重命名其余的列。',
  ],
  alikeColumn: [
    '"{field}" takes the column "{read}", and nothing reads "{other}". Rename one if that is wrong.',
    '“{field}”取自“{read}”列，“{other}”列不会被读取。如果不对，请重命名其中一列。',
  ],
  strayKey: [
    'Line {row} has no "{read}", but has "{other}", which nothing reads. Check its spelling.',
    '第 {row} 行没有“{read}”，却有不会被读取的“{other}”。请检查拼写。',
  ],
  extraCells: [
    'Row {row} has {count} cells, but the header has {columns}. Put a cell that holds the separator in quotation marks.',
    '第 {row} 行有 {count} 个单元格，而表头只有 {columns} 列。含有分隔符的单元格需要加引号。',
  ],
  inCell: ['Row {row}, column "{column}": {cause}', '第 {row} 行，“{column}”列：{cause}'],
  path: [
    '{value} names a file, and only the command opens those, with --rows TABLE. To make a case with a file in the page, run the flow with it and add that run.',
    '{value} 是文件名，只有命令行的 --rows TABLE 才会打开它。要在页面中创建带文件的用例，请先用该文件运行工作流，再添加这次运行。',
  ],
  ambiguousNumber: [
    '"{value}" is ambiguous: it could mean {first} or {second}. Write it without a thousands separator, or with other than three decimals.',
    '“{value}”有歧义：可能是 {first}，也可能是 {second}。请去掉千位分隔符，或不要恰好写三位小数。',
  ],
  ambiguousDate: [
    '"{value}" is ambiguous: it could mean {first} or {second}. Write it as year-month-day.',
    '“{value}”有歧义：可能是 {first}，也可能是 {second}。请写成“年-月-日”。',
  ],
  shortYear: [
    '"{value}" is ambiguous: its year has two digits. Write it as year-month-day, like 2027-01-31.',
    '“{value}”有歧义：年份只有两位。请写成“年-月-日”，如 2027-01-31。',
  ],
  waiting: ['This row is waiting for a person: {ids}', '此行正在等待回答：{ids}'],
  interrupted: ['This row was interrupted after it was answered.', '此行在得到回答之后被中断。'],
  notRun: ['This row has not been run to its end.', '此行尚未运行完成。'],
});
