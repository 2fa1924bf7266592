import type { ReactNode } from 'react';

export function TracePanel(): ReactNode {
  return null;
}
