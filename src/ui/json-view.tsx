import { ChevronRight } from 'lucide-react';
import { memo, useMemo, useState, type ReactNode } from 'react';
import { isFile } from '../core/files/file.ts';
import { CopyButton } from './controls/copy-button.tsx';
import { FileChip, isFileList } from './files/file-chip.tsx';
import { formatCount } from './format.ts';
import { t } from './messages.ts';

const ENTRIES_PER_PAGE = 50;
const CHARACTERS_PER_PAGE = 1000;
/** How many rows are expanded at first, divided among the branches. */
const OPEN_ROWS = 200;

function ShowMore({ left, onClick }: { left: number; onClick: () => void }): ReactNode {
  if (left <= 0) return null;
  return (
    <button
      type="button"
      data-repeats
      className="block min-h-6 font-sans text-accent hover:underline"
      onClick={onClick}
    >
      {t('showMore', { left: formatCount(left) })}
    </button>
  );
}

function Leaf({ value, quoted }: { value: unknown; quoted: boolean }): ReactNode {
  const [length, setLength] = useState(CHARACTERS_PER_PAGE);
  if (typeof value !== 'string')
    return (
      <span className={value === null || typeof value === 'object' ? 'text-faint' : 'text-accent'}>
        {JSON.stringify(value ?? null)}
      </span>
    );
  const text = value.length > length ? `${value.slice(0, length)}…` : value;
  return (
    <>
      <span className="whitespace-pre-wrap">{quoted ? `"${text}"` : text}</span>
      <ShowMore left={value.length - length} onClick={() => setLength(length * 4)} />
    </>
  );
}

interface EntryProps {
  name?: string;
  value: unknown;
  depth: number;
  rows: number;
}

function Entry({ name, value, depth, rows }: EntryProps): ReactNode {
  const keys = useMemo(
    () => (typeof value === 'object' && value !== null && !Array.isArray(value) ? Object.keys(value) : undefined),
    [value],
  );
  const count = Array.isArray(value) ? value.length : (keys?.length ?? 0);
  const [toggled, setToggled] = useState<boolean>();
  const [limit, setLimit] = useState(ENTRIES_PER_PAGE);
  const label = name !== undefined && <span className="text-muted">{name}: </span>;
  if (isFile(value) && !toggled)
    return (
      <div className="flex items-center gap-0.5 py-0.5">
        <button
          type="button"
          aria-expanded={false}
          aria-label={name ?? value.name}
          className="flex min-h-6 shrink-0 items-center gap-0.5 rounded pr-1 hover:bg-hover"
          onClick={() => setToggled(true)}
        >
          <ChevronRight className="text-faint" />
          {label}
        </button>
        <FileChip file={value} />
      </div>
    );
  if (count === 0)
    return (
      <div className={label ? 'pl-4' : ''}>
        {label}
        <Leaf value={value} quoted={name !== undefined || value === ''} />
      </div>
    );

  const shown = Math.min(count, limit);
  const open = toggled ?? ((depth > 0 || isFileList(value)) && shown <= rows);
  return (
    <div>
      <button
        type="button"
        aria-expanded={open}
        className="flex items-center gap-0.5 rounded pr-1 text-left hover:bg-hover"
        onClick={() => setToggled(!open)}
      >
        <ChevronRight className={`text-faint ${open ? 'rotate-90' : ''}`} />
        <span>
          {label}
          <span className="text-faint">{keys ? `{${t('keys', { count })}}` : `[${t('items', { count })}]`}</span>
        </span>
      </button>
      {open && (
        <div className="ml-1.5 border-l pl-1.5">
          {Array.from({ length: shown }, (_, index) => keys?.[index] ?? String(index)).map((key) => (
            <Entry
              key={key}
              name={key}
              value={(value as Record<string, unknown>)[key]}
              depth={depth - 1}
              rows={rows / shown}
            />
          ))}
          <ShowMore left={count - shown} onClick={() => setLimit(limit * 3)} />
        </div>
      )}
    </div>
  );
}

/** Draws only what is open, a page at a time, so its cost does not follow the size of the value. */
export const JsonView = memo(function JsonView({
  value,
  depth = 2,
  className = '',
}: {
  value: unknown;
  depth?: number;
  className?: string;
}): ReactNode {
  return (
    <div
      className={`relative min-w-0 overflow-auto rounded-md bg-subtle py-1.5 pr-8 pl-2 font-mono text-sm leading-5 wrap-anywhere select-text ${className}`}
    >
      <Entry value={value} depth={depth} rows={OPEN_ROWS} />
      <CopyButton
        className="absolute top-1 right-1"
        text={() => (typeof value === 'string' ? value : JSON.stringify(value ?? null, null, 2))}
      />
    </div>
  );
});
