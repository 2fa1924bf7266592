import { useVirtualizer } from '@tanstack/react-virtual';
import { CircleAlert, FileText, FileUp, Trash2, TriangleAlert, X } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { encodings, type Encoding } from '../../adapters/encodings.ts';
import type { IndexedFile } from '../../adapters/knowledge/indexed-file.ts';
import { describeFailure } from '../../i18n/messages.ts';
import type { Base } from '../../storage/knowledge.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { Select } from '../../ui/controls/select.tsx';
import { ProgressBar } from '../../ui/progress-bar.tsx';
import { attempt } from '../../workspace/notices.ts';
import { Item } from '../settings/index.ts';
import { addFile, endJob, isSettled, removeFile, useJobs, type Job } from './jobs.ts';
import { t } from './messages.ts';

/** Only the rows in sight are drawn, since the list is drawn again for each step of each file. */
export function FileList({ base, files }: { base: Base; files: IndexedFile[] }): ReactNode {
  const jobs = useJobs().filter(({ baseId }) => baseId === base.id);
  const busy = new Set(jobs.filter((job) => !isSettled(job)).map(({ name }) => name));
  const rows = [...jobs, ...files.filter(({ name }) => !busy.has(name))];
  // Shared, so that the next refused file is offered the encoding that suited the last.
  const [encoding, setEncoding] = useState<Encoding>('gb18030');
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- the page is not built with React Compiler
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => 56,
    overscan: 5,
  });
  const shown = list.getVirtualItems();
  return (
    <div ref={scroller} className="min-h-0 flex-1 overflow-auto">
      <div
        role={rows.length > 0 ? 'list' : undefined}
        className="box-content divide-y rounded-lg border empty:hidden"
        style={{ paddingTop: shown[0]?.start, paddingBottom: list.getTotalSize() - (shown.at(-1)?.end ?? 0) }}
      >
        {shown.map(({ index }) => {
          const row = rows[index]!;
          return (
            <div
              key={'id' in row ? row.id : `file ${row.name}`}
              role="none"
              ref={list.measureElement}
              data-index={index}
            >
              {'id' in row ? (
                <JobItem job={row} encoding={encoding} onEncoding={setEncoding} />
              ) : (
                <FileItem base={base} file={row} />
              )}
            </div>
          );
        })}
      </div>
    </div>
  );
}

function FileItem({ base, file }: { base: Base; file: IndexedFile }): ReactNode {
  return (
    <Item
      icon={file.unread?.length ? TriangleAlert : FileText}
      name={file.name}
      detail={
        <>
          {t('passages', { count: file.chunks.length })}
          {unreadLines(file).map((line) => (
            <p key={line} className="whitespace-normal text-warning">
              {line}
            </p>
          ))}
          {!file.readerVersion && <p className="whitespace-normal">{t('readEarlier')}</p>}
        </>
      }
      badges={base.embeddings && file.vectors?.model !== base.embeddings.model && <Badge>{t('keywordOnly')}</Badge>}
    >
      {!file.readerVersion && <AddAgain baseId={base.id} name={file.name} />}
      <IconButton
        icon={Trash2}
        label={t('deleteNamed', file)}
        onClick={() => attempt(() => removeFile(base.id, file))}
      />
    </Item>
  );
}

/** A line for each kind of thing that was not read, with its pages or sheets. */
function unreadLines({ name, unread = [] }: IndexedFile): string[] {
  return [...new Set(unread.map(({ what }) => what))].map((what) => {
    const found = unread.flatMap((each) => (each.what === what ? (each.page ?? each.sheet ?? []) : []));
    const places = [...new Set(found)].join(', ');
    const line = t(`unread.${what}`, { name, places });
    const namesPlaces = what === 'scan' || what === 'hiddenSheet' || what === 'formula';
    return places && !namesPlaces
      ? t(unread.some(({ sheet }) => sheet) ? 'onSheets' : 'onPages', { line, places })
      : line;
  });
}

/** A base keeps a file's text and not the file, so only the user can have it read again. */
function AddAgain({ baseId, name }: { baseId: string; name: string }): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button size="sm" icon={FileUp} aria-label={t('addAgainNamed', { name })} onClick={() => picker.current?.click()}>
        {t('addAgain')}
      </Button>
      <input
        ref={picker}
        hidden
        type="file"
        accept={/\.\w+$/.exec(name)?.[0]}
        onChange={({ target }) => {
          const [chosen] = target.files ?? [];
          // Under the stored name, so that it replaces the old text even if the file has been renamed since.
          if (chosen) addFile(baseId, new File([chosen], name));
          target.value = '';
        }}
      />
    </>
  );
}

interface JobItemProps {
  job: Job;
  /** What a file that is not UTF-8 is offered to be read as. */
  encoding: Encoding;
  onEncoding: (encoding: Encoding) => void;
}

function JobItem({ job, encoding, onEncoding }: JobItemProps): ReactNode {
  const { label } = encodings.find(({ value }) => value === encoding)!;
  const { baseId, name, source, stage, progress, failure } = job;
  const detail = failure ? (
    <div className="flex flex-col items-start gap-1.5">
      <p role="alert" className="text-danger">
        {describeFailure(failure)}
      </p>
      {source && failure.code === 'documents.encoding' && (
        <div className="flex flex-wrap items-center gap-1.5">
          <Select
            aria-label={t('encoding')}
            className="w-40"
            options={encodings}
            value={encoding}
            onChange={onEncoding}
          />
          <Button disabled={failure.values.encoding === label} onClick={() => addFile(baseId, source, encoding)}>
            {t('readAs', { encoding: label })}
          </Button>
        </div>
      )}
    </div>
  ) : (
    <div className="grid grid-cols-[5rem_1fr] items-center">
      {t(stage)}
      {stage !== 'waiting' && <ProgressBar label={name} value={progress} />}
    </div>
  );
  return (
    <Item icon={failure ? CircleAlert : FileText} name={name} detail={detail}>
      <IconButton
        icon={X}
        label={t(isSettled(job) ? 'dismissNamed' : 'cancelNamed', job)}
        onClick={() => endJob(job)}
      />
    </Item>
  );
}
