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

export function CodeEditor({ className = '', ...props }: CodeEditorProps): ReactNode {
  const { language = 'text', singleLine, minLines = singleLine ? 1 : 3, maxLines = singleLine ? 4 : 16 } = props;
  const invalid = useRowAria(undefined, props.invalid)['aria-invalid'];
  const [enlarged, setEnlarged] = useState(false);
  const [largeBox, setLargeBox] = useState<HTMLElement | null>(null);
  const title = props.title ?? props['aria-label'] ?? t('editor');
  const box = `control flex p-0 ${language === 'text' ? '' : 'font-mono text-sm leading-5'}`;
  return (
    <div className={`relative min-w-0 ${className}`}>
      {/* The box has the same size around the plain text as around the editor that replaces it. */}
      <div data-invalid={invalid} className={`${box} ${singleLine ? '' : '[&_.cm-content]:pr-4!'}`}>
        <div className="flex min-w-0 flex-1" style={{ minHeight: heightOf(minLines), maxHeight: heightOf(maxLines) }}>
          <Editor {...props} {...(largeBox && { movedTo: largeBox, 'aria-label': title })} />
        </div>
      </div>
      {!singleLine && (
        <IconButton
          size="sm"
          icon={Maximize2}
          label={t('enlarge')}
          className="absolute top-px right-px text-faint *:size-3"
          onClick={() => setEnlarged(true)}
        />
      )}
      {enlarged && (
        <Dialog title={title} size="xl" onClose={() => setEnlarged(false)}>
          <div
            ref={setLargeBox}
            data-invalid={invalid}
            className={`${box} min-h-0 flex-1 p-2 ${language === 'text' ? 'text-lg leading-6' : ''}`}
          />
        </Dialog>
      )}
    </div>
  );
}
