import type { ReactNode } from 'react';
import type { Piece } from './facts.ts';

export function Pieces({ pieces }: { pieces: Piece[] }): ReactNode {
  return pieces.map((piece, index) =>
    typeof piece === 'string' ? (
      piece
    ) : (
      <span key={index} className="pill" data-broken={piece.broken || undefined}>
        {piece.pill}
      </span>
    ),
  );
}
