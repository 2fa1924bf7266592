import type { IndexedFile } from './indexed-file.ts';
import { search, type Query } from './search.ts';

let files: IndexedFile[] = [];

// The first message is a base's files. Each later one is a query, with the port to answer on.
self.addEventListener('message', ({ data, ports }: MessageEvent<IndexedFile[] | Query>) => {
  if (Array.isArray(data)) files = data;
  else ports[0]?.postMessage(search(files, data));
});
