import type { ReactNode } from 'react';

/** What the user said. */
export function Bubble({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="max-w-[85%] self-end rounded-xl bg-hover px-3 py-1.5 wrap-anywhere whitespace-pre-wrap empty:hidden">
      {children}
    </div>
  );
}
