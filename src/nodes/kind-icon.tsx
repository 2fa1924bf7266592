import { CircleHelp } from 'lucide-react';
import type { ReactNode } from 'react';
import { familyOf, views } from './views.ts';

/** A kind's icon in the colour of its family. With `tile`, it stands on a square of that colour. */
export function KindIcon({ kind, tile }: { kind: string; tile?: boolean }): ReactNode {
  const Icon = views.get(kind)?.icon ?? CircleHelp;
  return <Icon data-family={familyOf(kind)} className={tile ? 'kind-tile' : 'text-family'} />;
}
