import { Handle, Position, useUpdateNodeInternals } from '@xyflow/react';
import { Check } from 'lucide-react';
import { memo, useEffect, useRef, type ReactNode } from 'react';
import { portLabel } from '../../../nodes/views.ts';
import { t } from '../messages.ts';
import type { CardFacts } from './facts.ts';
import { Pieces } from './pieces.tsx';

/** A row and a handle for each named port. */
export const Ports = memo(function Ports({
  id,
  kind,
  facts: { ports, takesEdges },
  taken,
}: {
  id: string;
  kind: string;
  facts: CardFacts;
  taken: string | undefined;
}): ReactNode {
  const measureHandles = useUpdateNodeInternals();
  const handles = JSON.stringify([takesEdges, ports.map((port) => port?.name)]);
  const measured = useRef(handles);
  useEffect(() => {
    if (measured.current !== handles) measureHandles(id);
    measured.current = handles;
  }, [id, handles, measureHandles]);
  return (
    <>
      {takesEdges && <Handle type="target" position={Position.Left} className="top-5" />}
      {ports.includes(null) && <Handle type="source" position={Position.Right} className="top-5" />}
      {ports.map(
        (port) =>
          port && (
            <div key={port.name} data-port={port.name} className="card-port">
              <span className="min-w-0 flex-1 truncate text-faint">
                <Pieces pieces={port.pieces} />
              </span>
              {taken === port.name && <Check role="img" aria-label={t('taken')} className="text-success" />}
              <span className={`max-w-28 truncate font-medium ${port.name === 'error' ? 'text-danger' : ''}`}>
                {port.name === 'error' ? t('errorPort') : portLabel(kind, port.name)}
              </span>
              <Handle id={port.name} type="source" position={Position.Right} />
            </div>
          ),
      )}
    </>
  );
});
