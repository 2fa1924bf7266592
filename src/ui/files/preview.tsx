import { Download, FileQuestion } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { FileValue } from '../../core/files/file.ts';
import { Button } from '../controls/button.tsx';
import { Hint } from '../controls/form-row.tsx';
import { EmptyState } from '../empty-state.tsx';
import { formatSize } from '../format.ts';
import { Dialog } from '../overlays/dialog.tsx';
import { isPicture, Picture, saveFile, useContent } from './content.tsx';
import { t } from './messages.ts';

const shownBytes = 100_000;

export function Preview({ file, onClose }: { file: FileValue; onClose: () => void }): ReactNode {
  const content = useContent(file);
  return (
    <Dialog
      title={file.name}
      size="lg"
      onClose={onClose}
      footer={
        <>
          <span className="mr-auto truncate text-sm text-faint">{`${file.mediaType} · ${formatSize(file.size)}`}</span>
          <Button icon={Download} disabled={!content} onClick={() => content && saveFile(file, content)}>
            {t('download')}
          </Button>
        </>
      }
    >
      {content === null && <Nothing reason={t('goneHint')} />}
      {content && <Content file={file} content={content} />}
    </Dialog>
  );
}

function Nothing({ reason }: { reason: string }): ReactNode {
  return <EmptyState icon={FileQuestion} title={reason} />;
}

function Content({ file, content }: { file: FileValue; content: Blob }): ReactNode {
  const [broken, setBroken] = useState(false);
  if (broken || !isPicture(file)) return <Text file={file} content={content} />;
  return (
    <Picture
      content={content}
      mediaType={file.mediaType}
      alt={file.name}
      className="min-h-0 rounded-lg bg-subtle object-scale-down"
      onError={() => setBroken(true)}
    />
  );
}

/** The start of a file as text, or null if it is not UTF-8 text. */
async function textOf(content: Blob): Promise<string | null> {
  const bytes = await content.slice(0, shownBytes).arrayBuffer();
  const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes, { stream: true });
  return text.includes('\0') || text.startsWith('%PDF-') ? null : text;
}

function Text({ file, content }: { file: FileValue; content: Blob }): ReactNode {
  const [text, setText] = useState<string | null>();
  useEffect(() => void textOf(content).then(setText, () => setText(null)), [content]);
  if (text === null) return <Nothing reason={t('noPreview')} />;
  const notes = [/html|svg/.test(file.mediaType) && t('source'), content.size > shownBytes && t('start')];
  return (
    <>
      <Hint>{notes.filter(Boolean).join(' ')}</Hint>
      <pre
        tabIndex={0}
        className="min-h-16 overflow-auto rounded-lg bg-subtle p-3 font-mono text-sm leading-5 wrap-anywhere whitespace-pre-wrap"
      >
        {text}
      </pre>
    </>
  );
}
