import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

export function Intro({ children, action }: { children: string; action?: ReactNode }): ReactNode {
  return (
    <div className="flex items-start justify-between gap-x-6 gap-y-3 max-sm:flex-col">
      <p className="text-muted">{children}</p>
      {action}
    </div>
  );
}

export function ItemList({ children }: { children: ReactNode }): ReactNode {
  return <ul className="shrink-0 divide-y rounded-lg border empty:hidden">{children}</ul>;
}

interface ItemProps {
  icon: LucideIcon;
  name: string;
  detail?: ReactNode;
  badges?: ReactNode;
  /** Its buttons. */
  children?: ReactNode;
}

export function Item({ icon: Icon, name, detail, badges, children }: ItemProps): ReactNode {
  return (
    <li className="flex items-center gap-1 py-2 pr-2 pl-3">
      <Icon className="mr-2 size-4 text-muted" />
      <div className="min-w-0 flex-1">
        <div className="flex items-center gap-1.5">
          <span className="truncate font-medium">{name}</span>
          {badges}
        </div>
        <div className="text-sm wrap-anywhere text-faint">{detail}</div>
      </div>
      {children}
    </li>
  );
}
