import { useVirtualizer } from '@tanstack/react-virtual';
import { Columns3, Ellipsis, FileSpreadsheet, Info, Trash2, X } from 'lucide-react';
import { useRef, type ClipboardEvent, type KeyboardEvent, type ReactNode } from 'react';
import { fieldsOf } from '../../adapters/table/mapping.ts';
import { own, toText, type JsonObject } from '../../core/json.ts';
import { isChatColumn } from '../../runtime/evaluation/chat-case.ts';
import type { Evaluation } from '../../runtime/evaluation/format.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { isComposing } from '../../ui/keyboard.ts';
import { Dialog } from '../../ui/overlays/dialog.tsx';
import { Menu } from '../../ui/overlays/menu.tsx';
import { askText } from '../../ui/overlays/prompts.tsx';
import { toast } from '../../ui/overlays/toast.tsx';
import { currentProgram } from '../../workspace/analysis.ts';
import { undo } from '../../workspace/document.ts';
import {
  editEvaluation,
  expectedColumns,
  renameColumn,
  withColumnRenamed,
  withPasted,
} from '../../workspace/evaluation/cases.ts';
import { attempt } from '../../workspace/notices.ts';
import { TableImport } from '../batch/index.ts';
import { openOverlay } from '../editor/index.ts';
import { describeKept } from './figures.tsx';
import { t } from './messages.ts';
import { Step } from './step.tsx';

function ImportDialog({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Dialog title={t('importTable')} onClose={onClose}>
      <TableImport onCases={onClose} />
    </Dialog>
  );
}

function remove(changes: Partial<Evaluation>): void {
  editEvaluation(changes);
  toast(t('removed'), { action: { label: t('undo'), onSelect: undo } });
}

async function askColumnName(columns: string[], initial?: string): Promise<string | undefined> {
  const name = (await askText({ title: t(initial ? 'rename' : 'addColumn'), label: t('columnName'), initial }))?.trim();
  if (!name || !columns.includes(name)) return name;
  if (name !== initial) toast(t('columnTaken', { name }), { tone: 'warning' });
  return undefined;
}

export function CasesStep({ evaluation, columns }: { evaluation: Evaluation; columns: string[] }): ReactNode {
  const { cases, description } = evaluation;
  function addColumn(name: string | undefined): void {
    const [first = Object.fromEntries(columns.map((column) => [column, null])), ...rest] = cases;
    if (name) editEvaluation({ cases: [{ ...first, [name]: null }, ...rest] });
  }
  const newColumns = [
    ...expectedColumns().flatMap((name) =>
      columns.includes(name) ? [] : { label: name, onSelect: () => addColumn(name) },
    ),
    { label: t('otherColumn'), onSelect: () => attempt(async () => addColumn(await askColumnName(columns))) },
  ];
  const actions = (
    <>
      <Button icon={FileSpreadsheet} onClick={() => void openOverlay(async () => ImportDialog, {})}>
        {t('importTable')}
      </Button>
      <Menu align="end" trigger={<Button icon={Columns3}>{t('addColumn')}</Button>} items={newColumns} />
      {cases.length > 0 && (
        <IconButton icon={Trash2} label={t('clearCases')} onClick={() => remove({ cases: [], description: '' })} />
      )}
    </>
  );
  return (
    <Step number={1} title={t('cases')} hint={t('casesHint')} count={cases.length} actions={actions}>
      {description && (
        <p className="flex gap-1.5 text-sm text-muted">
          <Info className="mt-0.5" />
          {description}
        </p>
      )}
      <CasesGrid cases={cases} columns={columns} />
    </Step>
  );
}

const rowPx = 30;

/** Its last row is blank, and becomes a case when something is typed there. */
function CasesGrid({ cases, columns }: { cases: JsonObject[]; columns: string[] }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- the page is not built with React Compiler
  const virtualizer = useVirtualizer({
    count: cases.length + 1,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowPx,
    overscan: 5,
  });
  const plan = currentProgram().main;
  const inputCount = fieldsOf(plan).length;
  const widths = columns.map((_name, at) => `minmax(10rem, ${at === 0 ? 3 : 1}fr)`);
  const grid = { gridTemplateColumns: `3rem ${widths.join(' ')} 2rem` };

  function type(row: number, column: string, text: string): void {
    const before = cases[row] ?? Object.fromEntries(columns.map((name) => [name, null]));
    editEvaluation({ cases: cases.toSpliced(row, 1, { ...before, [column]: text || null }) }, `case ${row} ${column}`);
  }

  function paste(event: ClipboardEvent, row: number, column: number): void {
    const text = event.clipboardData.getData('text/plain');
    if (!/[\t\n]/.test(text)) return;
    event.preventDefault();
    editEvaluation({ cases: withPasted(cases, text, row, column) });
  }

  /** Enter goes down, as in a spreadsheet. With Shift it breaks the line. */
  function goDown(event: KeyboardEvent, row: number, column: number): void {
    if (event.key !== 'Enter' || event.shiftKey || isComposing(event.nativeEvent)) return;
    event.preventDefault();
    scroller.current?.querySelector<HTMLElement>(`[data-cell="${row + 1} ${column}"]`)?.focus();
  }

  async function rename(from: string): Promise<void> {
    const to = await askColumnName(columns, from);
    if (to) renameColumn(from, to);
  }

  return (
    <div ref={scroller} className="max-h-68 scroll-pt-8 overflow-auto rounded-lg border text-sm">
      <div
        role="table"
        aria-label={t('cases')}
        aria-rowcount={cases.length + 2}
        style={{ minWidth: `${10 * columns.length + 5}rem` }}
      >
        <div role="row" aria-rowindex={1} className="sticky top-0 z-10 grid h-8 border-b bg-subtle" style={grid}>
          <div role="columnheader" className="self-center px-2 text-faint">
            #
          </div>
          {columns.map((name, at) => (
            <div key={name} role="columnheader" className="flex items-center gap-1.5 border-l pl-2 font-medium">
              <span className="truncate">{name}</span>
              {(at < inputCount || isChatColumn(plan, name)) && <Badge>{t('input')}</Badge>}
              {at >= inputCount && cases.length > 0 && (
                <Menu
                  trigger={<IconButton size="sm" icon={Ellipsis} label={t('columnActions', { name })} />}
                  items={[
                    { label: t('rename'), onSelect: () => attempt(() => rename(name)) },
                    {
                      label: t('removeColumn'),
                      danger: true,
                      onSelect: () => remove({ cases: withColumnRenamed(cases, name) }),
                    },
                  ]}
                />
              )}
            </div>
          ))}
        </div>
        <div role="rowgroup" className="relative" style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index: row, start }) => (
            <div
              key={row}
              role="row"
              aria-rowindex={row + 2}
              className="group absolute inset-x-0 grid not-last:border-b focus-within:z-1"
              style={{ ...grid, height: rowPx, top: start }}
            >
              <div role="rowheader" className="self-center px-2 text-faint tabular-nums">
                {cases[row] ? row + 1 : '+'}
              </div>
              {columns.map((column, at) => {
                const cell = own(cases[row] ?? {}, column) ?? '';
                const kept = describeKept(column, cell);
                const text = kept ?? toText(cell);
                const { length: lines } = text.trimEnd().split('\n');
                return (
                  <div key={column} role="cell" className="relative border-l">
                    <textarea
                      data-cell={`${row} ${at}`}
                      aria-label={t('cell', { column, number: row + 1 })}
                      placeholder={!cases[row] && at === 0 ? t('newCase') : undefined}
                      rows={1}
                      value={text}
                      readOnly={kept !== undefined}
                      title={kept && t('keptCell')}
                      className="peer block h-7 w-full resize-none overflow-hidden px-2 leading-7 whitespace-pre -outline-offset-2 read-only:text-muted focus:field-sizing-content focus:h-auto focus:max-h-28 focus:overflow-auto focus:bg-surface focus:whitespace-pre-wrap"
                      onChange={({ target }) => type(row, column, target.value)}
                      onPaste={(event) => paste(event, row, at)}
                      onKeyDown={(event) => {
                        if (kept !== undefined && ['Delete', 'Backspace'].includes(event.key)) type(row, column, '');
                        goDown(event, row, at);
                      }}
                    />
                    {lines > 1 && (
                      <span className="pointer-events-none absolute top-0 right-0 bg-surface px-2 leading-7 text-faint peer-focus:hidden">
                        {t('moreLines', { count: lines - 1 })}
                      </span>
                    )}
                  </div>
                );
              })}
              <div role="cell" className="self-center opacity-0 group-focus-within:opacity-100 group-hover:opacity-100">
                {cases[row] && (
                  <IconButton
                    size="sm"
                    icon={X}
                    label={t('removeCase', { number: row + 1 })}
                    onClick={() => remove({ cases: cases.toSpliced(row, 1) })}
                  />
                )}
              </div>
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
