import { Plus, Trash2 } from 'lucide-react';
import { useState, type PointerEvent, type ReactNode } from 'react';
import type { Position } from '../../core/flow/types.ts';
import { IconButton } from '../../ui/controls/button.tsx';
import { attempt } from '../../workspace/notices.ts';
import { toCanvas } from './camera.ts';
import { curveBetween, curveOf, type Place } from './curve.ts';
import { disconnect, reconnect } from './edits/edges.ts';
import { m } from './menu-messages.ts';
import { openNodePicker } from './popups.ts';
import type { Link } from './scene.ts';
import { cardAt } from './target.ts';

type End = 'from' | 'to';

/** So that the buttons leave the ends of a short edge free. */
const buttonsAbove = 28;

function portAt({ clientX, clientY }: PointerEvent): string | undefined {
  const row = document.elementsFromPoint(clientX, clientY).find((element) => element.matches('[data-port]'));
  return row?.getAttribute('data-port') ?? undefined;
}

/** The buttons of the selected edge, and a grip at each end that takes it to another card. */
export function SelectedEdge({ link, place }: { link: Link; place: Place }): ReactNode {
  const [held, setHeld] = useState<{ end: End; at: Position }>();
  const { start, end, middle } = curveOf(link, place);
  const ends = { from: start, to: end, ...(held && { [held.end]: held.at }) };

  function drop(event: PointerEvent): void {
    const id = cardAt(event, 16);
    if (held && id) attempt(() => reconnect(link.edge, held.end, id, portAt(event)));
  }

  const grip = (which: End): ReactNode => (
    <div
      title={m(which === 'from' ? 'moveStart' : 'moveEnd')}
      className="nopan pointer-events-auto absolute z-1001 size-6 -translate-1/2 cursor-grab touch-none rounded-full border-5 border-transparent bg-accent bg-clip-padding"
      style={{ left: ends[which].x, top: ends[which].y }}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={(event) =>
        event.currentTarget.hasPointerCapture(event.pointerId) && setHeld({ end: which, at: toCanvas(event) })
      }
      onPointerUp={drop}
      onLostPointerCapture={() => setHeld(undefined)}
    />
  );
  return (
    <>
      {held ? (
        <svg aria-hidden className="drawing z-1001">
          <path
            className="fill-none stroke-accent stroke-2"
            strokeDasharray="6 4"
            d={curveBetween(ends.from, ends.to).path}
          />
        </svg>
      ) : (
        <div
          className="toolbar nopan pointer-events-auto absolute z-1001 -translate-1/2"
          style={{ left: middle.x, top: middle.y - buttonsAbove }}
        >
          <IconButton
            size="sm"
            icon={Plus}
            label={m('insert')}
            onClick={(event) => openNodePicker(event.currentTarget, { into: link.edge })}
          />
          <IconButton
            size="sm"
            icon={Trash2}
            label={m('disconnect')}
            onClick={() => attempt(() => disconnect(link.edge))}
          />
        </div>
      )}
      {grip('from')}
      {grip('to')}
    </>
  );
}
