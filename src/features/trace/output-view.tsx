import type { ReactNode } from 'react';
import { filesIn, isFile } from '../../core/files/file.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import { FileList, isFileList } from '../../ui/files/file-chip.tsx';
import { JsonView } from '../../ui/json-view.tsx';
import { Markdown } from '../../ui/markdown.tsx';
import { t } from './messages.ts';

/** A flow's output, or until there is one, the `draft` of its answer. */
export function OutputView({ output, draft }: { output: JsonObject | undefined; draft?: string }): ReactNode {
  const entries: [string, Json][] = output ? Object.entries(output) : draft ? [['text', draft]] : [];
  if (output && entries.length === 0) return <p className="text-faint">{t('noOutput')}</p>;
  return entries.map(([name, value], index) => (
    <div key={index} className="min-w-0">
      {(entries.length > 1 || typeof value !== 'string') && (
        <div className="mb-0.5 text-xs wrap-anywhere text-faint">{name}</div>
      )}
      {typeof value === 'string' && value ? (
        <Markdown text={value} streaming={!output} />
      ) : isFile(value) || isFileList(value) ? (
        <FileList files={filesIn(value)} />
      ) : (
        <JsonView value={value} />
      )}
    </div>
  ));
}
