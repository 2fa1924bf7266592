import type { ReactNode } from 'react';

export function FlowTitle(): ReactNode {
  return null;
}
