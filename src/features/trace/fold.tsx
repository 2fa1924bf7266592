import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';

interface FoldProps {
  title: string;
  /** Stands beside the title while it is closed. */
  summary?: string;
  defaultOpen?: boolean;
  children: ReactNode;
}

/** Draws what it holds only while it is open. */
export function Fold({ title, summary, defaultOpen = false, children }: FoldProps): ReactNode {
  const [open, setOpen] = useState(defaultOpen);
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <button
        type="button"
        aria-expanded={open}
        className="flex min-h-6 items-center gap-1 rounded text-left text-sm font-medium text-muted hover:text-ink"
        onClick={() => setOpen(!open)}
      >
        <ChevronRight className={`size-3 ${open ? 'rotate-90' : ''}`} />
        <span className="min-w-0 wrap-anywhere">{title}</span>
        {summary && !open && <span className="ml-1 flex-1 truncate font-normal text-faint">{summary}</span>}
      </button>
      {open && children}
    </div>
  );
}
