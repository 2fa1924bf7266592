import { FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import { isFile } from '../../../core/files/file.ts';
import { isObject, type Json } from '../../../core/json.ts';
import { Badge } from '../../../ui/badge.tsx';
import { Markdown } from '../../../ui/markdown.tsx';
import { onDemand } from '../../../ui/on-demand.tsx';
import { useDraft, useRunValue, useShownRun } from '../../runs/index.ts';
import { t } from '../messages.ts';

const FileList = onDemand(async () => (await import('../../../ui/files/file-chip.tsx')).FileList);

/** A card is a preview. The inspector and the trace have the whole. */
const mostCharacters = 6000;
const mostValues = 20;

function Value({ value, streaming }: { value: Json; streaming?: boolean }): ReactNode {
  const files = [value].flat();
  if (files.length > 0 && files.every(isFile)) return <FileList files={files} />;
  const whole = typeof value === 'string' ? value : JSON.stringify(value, null, 2);
  const text = whole.length > mostCharacters ? `${whole.slice(0, mostCharacters)}…` : whole;
  return typeof value === 'string' ? (
    <Markdown text={text} streaming={streaming} />
  ) : (
    <pre className="font-mono text-xs whitespace-pre-wrap">{text}</pre>
  );
}

/** What an ending node gave, or its text while that forms. Only this renders for a streamed token. */
export function Result({ id, name }: { id: string; name: string }): ReactNode {
  const run = useShownRun();
  const draft = useDraft(id);
  const ending = useRunValue(run, ({ trace }) => trace.nodes.get(id)?.ending);
  const demo = useRunValue(run, ({ trace }) => trace.demo);
  const output = ending?.status === 'succeeded' && isObject(ending.output) ? ending.output : {};
  // Keyed by place, so that a draft's Markdown carries on as the output's instead of being parsed anew.
  const values: [string, Json][] = draft ? [['', draft]] : Object.entries(output);
  if (values.length === 0) return null;
  return (
    <div className="border-t">
      <div role="group" aria-label={t('resultOf', { name })} tabIndex={0} className="card-result nodrag nowheel">
        {values.slice(0, mostValues).map(([key, value], index) => (
          <div key={index}>
            {values.length > 1 && <div className="text-xs text-faint">{key}</div>}
            <Value value={value} streaming={Boolean(draft)} />
          </div>
        ))}
        {values.length > mostValues && t('more', { count: values.length - mostValues })}
      </div>
      {demo && (
        <Badge icon={FlaskConical} className="mx-3 mb-2.5">
          {t('demo')}
        </Badge>
      )}
    </div>
  );
}
