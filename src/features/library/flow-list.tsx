import type { ReactNode } from 'react';

export function FlowList(): ReactNode {
  return null;
}
