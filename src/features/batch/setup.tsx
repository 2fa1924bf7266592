import { Table2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create, useStore } from 'zustand';
import { encodings, type Encoding } from '../../adapters/encodings.ts';
import { inTableWorker } from '../../adapters/table/in-worker.ts';
import { fieldsOf } from '../../adapters/table/mapping.ts';
import { checkTableFile, isWorkbook } from '../../adapters/table/table-file.ts';
import type { Table } from '../../adapters/table/table.ts';
import { toFailure, type Failure } from '../../core/failure.ts';
import { IconButton } from '../../ui/controls/button.tsx';
import { FileDrop, useFileDrop } from '../../ui/controls/file-drop.tsx';
import { FormRow } from '../../ui/controls/form-row.tsx';
import { Select } from '../../ui/controls/select.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { Notice } from '../../ui/notice.tsx';
import { analysisStore, currentProgram } from '../../workspace/analysis.ts';
import { openEvaluation } from '../../workspace/evaluation/setup.ts';
import { attempt } from '../../workspace/notices.ts';
import { FailureNotice } from '../runs/index.ts';
import { FileBar } from './file-bar.tsx';
import { MappingForm } from './mapping-form.tsx';
import { t } from './messages.ts';

interface Upload {
  flowId: string;
  name: string;
  bytes: Uint8Array;
  encoding: Encoding;
  sheet?: string;
  /** Kept when the chosen sheet is refused, so that another can be chosen. */
  sheets?: Table['sheets'];
  /** Both are unset while the file is being read. */
  table?: Table;
  failure?: Failure;
}

/** Kept while the user looks at another tab of the drawer. */
const useUpload = create<Upload | undefined>(() => undefined);
const clear = (): void => useUpload.setState(undefined, true);

async function read(chosen: Upload): Promise<void> {
  const upload = { ...chosen, table: undefined, failure: undefined };
  const { bytes, name, encoding, sheet } = upload;
  useUpload.setState(upload, true);
  const outcome = await inTableWorker('readTable', bytes, name, fieldsOf(currentProgram().main), {
    encoding,
    sheet,
  }).then(
    (table) => ({ table, sheet: table.sheet, sheets: table.sheets }),
    (error: unknown) => refused(upload, toFailure(error)),
  );
  // Another file or sheet may have been chosen meanwhile.
  if (useUpload.getState() === upload) useUpload.setState(outcome);
}

/** A workbook's other sheets may still be of use. */
async function refused({ bytes, name, sheet, sheets }: Upload, failure: Failure): Promise<Partial<Upload>> {
  if (sheets || !isWorkbook(name)) return { failure };
  const file = new File([bytes as Uint8Array<ArrayBuffer>], name);
  const listed = await inTableWorker('listSheets', file).catch(() => []);
  const tried = listed.find((each) => each.name === failure.values.sheet) ?? listed.find(({ hidden }) => !hidden);
  return listed.length > 1 ? { failure, sheets: listed, sheet: sheet ?? tried?.name } : { failure };
}

function take([file]: File[]): void {
  if (!file) return;
  const flowId = currentProgram().main.flow.id;
  attempt(async () => {
    checkTableFile(file.name, file.size);
    await read({ flowId, name: file.name, bytes: new Uint8Array(await file.arrayBuffer()), encoding: 'utf-8' });
  });
}

interface SetupProps {
  /** Without it, the table can only become cases. */
  onStored?: (batchId: string) => void;
  onCases?: () => void;
}

export function Setup({ onStored, onCases }: SetupProps): ReactNode {
  const plan = useStore(analysisStore, ({ program }) => program.main);
  const fields = fieldsOf(plan);
  const upload = useUpload((current) => (current?.flowId === plan.flow.id ? current : undefined));
  const { handlers } = useFileDrop(take);
  if (fields.length === 0)
    return (
      <EmptyState icon={Table2} title={t('noFields')} className="flex-1">
        {t('noFieldsHint')}
      </EmptyState>
    );
  if (!upload)
    return (
      <div {...handlers} className="flex flex-1 flex-col justify-center p-3">
        <EmptyState icon={Table2} title={t(onStored ? 'empty' : 'emptyCases')}>
          {t('emptyHint', { fields: fields.map(({ name }) => name).join(', ') })}
        </EmptyState>
        <FileDrop
          onFiles={take}
          accept=".xlsx,.xlsm,.csv,.tsv,.tab,.txt,.json,.jsonl,.ndjson"
          label={t('drop')}
          hint={t('formats')}
        />
      </div>
    );

  const { name, encoding, sheet, sheets, table, failure } = upload;
  function stored(batchId: string): void {
    clear();
    onStored?.(batchId);
  }
  function added(): void {
    clear();
    onCases?.();
    openEvaluation('setup');
  }
  return (
    <div {...handlers} className="flex flex-1 flex-col">
      <FileBar name={name} rows={table?.rows.length}>
        <IconButton size="sm" icon={X} label={t('otherFile')} onClick={clear} />
      </FileBar>
      <div className="flex flex-col gap-3 p-3">
        {!isWorkbook(name) && (
          <FormRow label={t('encoding')}>
            <Select
              options={encodings}
              value={encoding}
              onChange={(chosen) => attempt(() => read({ ...upload, encoding: chosen }))}
            />
          </FormRow>
        )}
        {sheets && (
          <FormRow label={t('sheet')}>
            <Select
              options={sheets.map((each) => ({
                value: each.name,
                label: each.hidden ? t('hiddenSheet', { name: each.name }) : each.name,
              }))}
              value={sheet}
              onChange={(chosen) => attempt(() => read({ ...upload, sheet: chosen }))}
            />
          </FormRow>
        )}
        {!table && !failure && (
          <p role="status" className="text-muted">
            {t('reading')}
          </p>
        )}
        {failure && <FailureNotice failure={failure} />}
        {table?.titles[0] && <Notice>{t('titles', { text: table.titles.join(' / ').slice(0, 200) })}</Notice>}
        {table && (
          <MappingForm
            key={JSON.stringify(table.columns)}
            table={table}
            onStored={onStored && stored}
            onCases={added}
          />
        )}
      </div>
    </div>
  );
}
