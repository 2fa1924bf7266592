/** The file name endings that can be added, and how each is read. */
export const formats = {
  '.txt': 'text',
  '.md': 'markdown',
  '.markdown': 'markdown',
  '.html': 'html',
  '.htm': 'html',
  '.csv': 'csv',
  '.tsv': 'csv',
  '.pdf': 'pdf',
  '.docx': 'docx',
} as const;

/** The encodings to offer for text files, as `TextDecoder` names them. The first is the default. */
export const encodings = ['UTF-8', 'GB18030', 'Big5', 'UTF-16LE', 'UTF-16BE', 'Windows-1252'] as const;

export type Encoding = (typeof encodings)[number];
