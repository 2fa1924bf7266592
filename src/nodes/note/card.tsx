import { useRef, useState, type MouseEvent, type PointerEvent, type ReactNode } from 'react';
import { toText } from '../../core/json.ts';
import { defineMessages } from '../../i18n/messages.ts';
import { Markdown } from '../../ui/markdown.tsx';
import type { CardProps } from '../view.ts';
import { fitWidth } from './node.ts';

const t = defineMessages({
  empty: ['Double-click to write.', '双击即可输入内容。'],
  text: ['Text of the note', '便签内容'],
  resize: ['Drag to resize', '拖动以调整宽度'],
});

const widthStep = 16;

/** A click on a selected note edits it in place. It is as tall as its text, so only its width is set. */
export function NoteCard({ node, selected, change }: CardProps): ReactNode {
  const [editing, setEditing] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  const text = toText(node.config.text);

  function edit({ target, shiftKey, metaKey, ctrlKey }: MouseEvent): void {
    if (selected && !shiftKey && !metaKey && !ctrlKey && !(target as Element).closest('a, button')) setEditing(true);
  }

  function resize({ currentTarget, pointerId, clientX }: PointerEvent): void {
    if (!root.current || !currentTarget.hasPointerCapture(pointerId)) return;
    const { left, width: shown } = root.current.getBoundingClientRect();
    const wanted = ((clientX - left) * root.current.offsetWidth) / shown;
    change({ width: fitWidth(Math.round(wanted / widthStep) * widthStep) }, 'width');
  }

  return (
    <div ref={root} className="group relative rounded-[inherit] bg-warning-soft">
      {editing ? (
        <textarea
          ref={focusAtEnd}
          aria-label={t('text')}
          rows={text.split('\n').length}
          className="nodrag nopan block field-sizing-content min-h-24 w-full resize-none p-3 outline-none"
          value={text}
          onChange={({ target }) => change({ text: target.value }, 'text')}
          onBlur={() => setEditing(false)}
        />
      ) : (
        <div className="min-h-24 p-3" onClick={edit}>
          {text ? <Markdown text={text} /> : <span className="text-muted">{t('empty')}</span>}
        </div>
      )}
      <div
        title={t('resize')}
        className="nodrag nopan absolute inset-y-0 -right-1.5 flex w-3 cursor-ew-resize touch-none items-center justify-center"
        onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
        onPointerMove={resize}
      >
        <span className={`h-6 w-1.5 rounded-full bg-accent group-hover:visible ${selected ? '' : 'invisible'}`} />
      </div>
    </div>
  );
}

function focusAtEnd(area: HTMLTextAreaElement | null): void {
  area?.focus({ preventScroll: true });
  area?.setSelectionRange(area.value.length, area.value.length);
}
