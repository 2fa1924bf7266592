/** The encodings that the page offers for a text file, as options of a Select. The first is the default. */
export const encodings = [
  { value: 'utf-8', label: 'UTF-8' },
  { value: 'gb18030', label: 'GB18030 (GBK)' },
  { value: 'big5', label: 'Big5' },
  { value: 'shift_jis', label: 'Shift-JIS' },
  { value: 'euc-kr', label: 'EUC-KR' },
  { value: 'windows-1252', label: 'Windows-1252' },
  { value: 'utf-16le', label: 'UTF-16' },
  { value: 'utf-16be', label: 'UTF-16 BE' },
] as const;

export type Encoding = (typeof encodings)[number]['value'];
