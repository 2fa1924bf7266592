import { useMemo, useState, type ReactNode } from 'react';
import { diffRows, type DiffRow } from './diff-rows.ts';
import { t } from './messages.ts';

const plain = { Tag: 'div', sign: '', fill: 'text-muted', highlight: '' } as const;
const looks = {
  added: { Tag: 'ins', sign: '+', fill: 'bg-success-soft', highlight: 'rounded-xs bg-success/25' },
  removed: { Tag: 'del', sign: '−', fill: 'bg-danger-soft', highlight: 'rounded-xs bg-danger/25' },
  same: plain,
  folded: plain,
} as const;

function Row({ type, parts }: DiffRow): ReactNode {
  const [unfolded, setUnfolded] = useState(false);
  if (type === 'folded' && !unfolded && parts[0]) {
    const count = parts[0].text.split(/(?<=\n)/).length;
    return (
      <button
        type="button"
        className="block h-6 w-full bg-subtle pl-6 text-left font-sans text-faint -outline-offset-2 hover:text-ink"
        onClick={() => setUnfolded(true)}
      >
        {t('unchanged', { count })}
      </button>
    );
  }
  const { Tag, sign, fill, highlight } = looks[type];
  return (
    <Tag className={`flex pr-2 no-underline ${fill}`}>
      <span className="w-6 shrink-0 text-center text-muted select-none">{sign}</span>
      <span className="min-w-0 wrap-anywhere whitespace-pre-wrap">
        {parts.map(({ text, changed }, index) => (
          <span key={index} className={changed ? highlight : undefined}>
            {text}
          </span>
        ))}
      </span>
    </Tag>
  );
}

export function DiffView({
  before,
  after,
  className = '',
}: {
  before: string;
  after: string;
  className?: string;
}): ReactNode {
  const rows = useMemo(() => diffRows(before, after), [before, after]);
  if (before === after) return <div className={`text-sm text-faint ${className}`}>{t('identical')}</div>;
  return (
    <div className={`shrink-0 overflow-auto rounded-md border font-mono text-sm leading-5 ${className}`}>
      {rows.map((row, index) => (
        <Row key={index} {...row} />
      ))}
    </div>
  );
}
