import { Maximize2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { CodeEditorProps } from './code-editor/props.ts';
import { IconButton } from './controls/button.tsx';
import { useRowAria } from './controls/form-row.tsx';
import { t } from './messages.ts';
import { onDemand } from './on-demand.tsx';
import { Dialog } from './overlays/dialog.tsx';

function PlainText({ value, language, singleLine, placeholder }: CodeEditorProps): ReactNode {
  const gutter = language === 'javascript' && !singleLine;
  return (
    <div
      aria-busy
      className={`min-w-0 overflow-hidden px-2 py-[3px] wrap-anywhere whitespace-break-spaces ${gutter ? 'pl-9' : ''} ${value ? '' : 'text-faint'}`}
    >
      {`${value.slice(0, 5000) || (placeholder ?? '')}\n`}
    </div>
  );
}

const Editor = onDemand(async () => (await import('./code-editor/editor.tsx')).Editor, PlainText);

const heightOf = (lines: number): string => `calc(${lines}lh + 6px)`;

/** The box, which has the same size around the plain text as around the editor that replaces it. */
function Frame({ large, ...props }: CodeEditorProps & { large?: boolean }): ReactNode {
  const { language = 'text', singleLine, minLines = singleLine ? 1 : 3, maxLines = singleLine ? 4 : 16 } = props;
  const invalid = useRowAria(undefined, props.invalid)['aria-invalid'];
  return (
    <div
      data-invalid={invalid}
      className={`control flex p-0 ${large ? 'min-h-0 flex-1' : ''} ${language === 'text' ? '' : 'font-mono text-sm leading-5'}`}
    >
      <div
        className="flex min-w-0 flex-1"
        style={large ? undefined : { minHeight: heightOf(minLines), maxHeight: heightOf(maxLines) }}
      >
        <Editor {...props} />
      </div>
    </div>
  );
}

export function CodeEditor({ className = '', ...props }: CodeEditorProps): ReactNode {
  const [enlarged, setEnlarged] = useState(false);
  const title = props.title ?? props['aria-label'] ?? t('editor');
  return (
    <div className={`group/editor relative min-w-0 ${className}`}>
      <Frame {...props} />
      {!props.singleLine && (
        <IconButton
          size="sm"
          icon={Maximize2}
          label={t('enlarge')}
          className="absolute right-1 bottom-1 bg-surface opacity-0 group-focus-within/editor:opacity-100 group-hover/editor:opacity-100"
          onClick={() => setEnlarged(true)}
        />
      )}
      {enlarged && (
        <Dialog title={title} size="xl" onClose={() => setEnlarged(false)}>
          <Frame {...props} aria-label={title} large autoFocus />
        </Dialog>
      )}
    </div>
  );
}
