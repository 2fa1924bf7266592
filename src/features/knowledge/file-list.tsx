import { CircleAlert, FileText, Trash2, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Encoding } from '../../adapters/documents/formats.ts';
import type { IndexedFile } from '../../adapters/knowledge/indexed-file.ts';
import { describeFailure } from '../../i18n/messages.ts';
import type { Base } from '../../storage/knowledge.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button, IconButton } from '../../ui/button.tsx';
import { ProgressBar } from '../../ui/progress-bar.tsx';
import { attempt } from '../editor/report.ts';
import { Item, ItemList } from '../settings/item-list.tsx';
import { addFile, endJob, isSettled, removeFile, useJobs, type Job } from './jobs.ts';
import { t } from './messages.ts';

export function FileList({
  base,
  files,
  encoding,
}: {
  base: Base;
  files: IndexedFile[];
  encoding: Encoding;
}): ReactNode {
  const jobs = useJobs().filter(({ baseId }) => baseId === base.id);
  const busy = new Set(jobs.filter((job) => !isSettled(job)).map(({ name }) => name));
  return (
    <div className="min-h-0 flex-1 overflow-auto">
      <ItemList>
        {jobs.map((job) => (
          <JobItem key={job.name} job={job} encoding={encoding} />
        ))}
        {files
          .filter(({ name }) => !busy.has(name))
          .map((file) => (
            <Item
              key={file.name}
              icon={FileText}
              name={file.name}
              detail={t('passages', { count: file.chunks.length })}
              badges={
                base.embeddings && file.vectors?.model !== base.embeddings.model && <Badge>{t('keywordOnly')}</Badge>
              }
            >
              <IconButton
                icon={Trash2}
                label={t('deleteNamed', file)}
                onClick={() => attempt(() => removeFile(base.id, file))}
              />
            </Item>
          ))}
      </ItemList>
    </div>
  );
}

function JobItem({ job, encoding }: { job: Job; encoding: Encoding }): ReactNode {
  const { baseId, name, source, stage, progress, failure, pagesLeftOut } = job;
  const detail = failure ? (
    <div className="flex flex-col items-start gap-1.5">
      <p role="alert" className="text-danger">
        {describeFailure(failure)}
      </p>
      {source && failure.code === 'documents.encoding' && failure.values.encoding !== encoding && (
        <Button size="sm" onClick={() => addFile(baseId, source, encoding)}>
          {t('readAs', { encoding })}
        </Button>
      )}
    </div>
  ) : pagesLeftOut ? (
    <p role="status" className="text-warning">
      {t('pagesLeftOut', { name, pages: pagesLeftOut.join(', ') })}
    </p>
  ) : (
    <div className="grid grid-cols-[5rem_1fr] items-center">
      {t(stage)}
      {stage !== 'waiting' && <ProgressBar label={name} value={progress} />}
    </div>
  );
  return (
    <Item icon={failure ? CircleAlert : pagesLeftOut ? TriangleAlert : FileText} name={name} detail={detail}>
      <IconButton
        icon={X}
        label={t(isSettled(job) ? 'dismissNamed' : 'cancelNamed', job)}
        onClick={() => endJob(job)}
      />
    </Item>
  );
}
