import { Download, FileQuestion, LoaderCircle } from 'lucide-react';
import { use, useEffect, useState, type ReactNode } from 'react';
import type { FileValue } from '../../core/files/file.ts';
import { Button } from '../controls/button.tsx';
import { Hint } from '../controls/form-row.tsx';
import { EmptyState } from '../empty-state.tsx';
import { formatSize } from '../format.ts';
import { Dialog } from '../overlays/dialog.tsx';
import { FileAccess } from './access.ts';
import { isSafePicture, Picture, saveFile, useContent } from './content.tsx';
import { t } from './messages.ts';

const shownBytes = 100_000;
const shownPages = 5;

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
  if (file.mediaType === 'application/pdf') return <Pages file={file} content={content} />;
  if (broken || !isSafePicture(file)) return <Text file={file} content={content} />;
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

/** Drawn as pictures, so that nothing in the PDF can act. */
function Pages({ file: { name }, content }: { file: FileValue; content: Blob }): ReactNode {
  const { drawPage } = use(FileAccess);
  const [{ pages, done }, setDrawn] = useState({ pages: [] as Blob[], done: false });
  useEffect(() => {
    const closed = new AbortController();
    async function draw(drawn: Blob[]): Promise<void> {
      const page = await drawPage?.(new File([content], name), drawn.length + 1, closed.signal).catch(() => undefined);
      if (closed.signal.aborted) return;
      const next = page ? [...drawn, page] : drawn;
      const isLast = !page || next.length === shownPages;
      setDrawn({ pages: next, done: isLast });
      if (!isLast) await draw(next);
    }
    void draw([]);
    return () => closed.abort();
  }, [drawPage, content, name]);
  if (pages.length === 0)
    return done ? (
      <Nothing reason={t('noPreview')} />
    ) : (
      <LoaderCircle className="mx-auto my-16 size-5 animate-spin text-faint" />
    );
  return (
    <div tabIndex={0} className="flex flex-col items-center gap-3 overflow-auto rounded-lg bg-subtle p-3">
      {pages.map((page, index) => (
        <Picture
          key={index}
          content={page}
          mediaType="image/jpeg"
          alt={t('page', { number: index + 1 })}
          className="w-full max-w-160 shadow-card"
        />
      ))}
      {pages.length === shownPages && <Hint>{t('firstPages', { count: shownPages })}</Hint>}
    </div>
  );
}

/** The start of a file as text, or null if it is not UTF-8 text. */
async function textOf(content: Blob): Promise<string | null> {
  const bytes = await content.slice(0, shownBytes).arrayBuffer();
  const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes, { stream: true });
  return text.includes('\0') ? null : text;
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
