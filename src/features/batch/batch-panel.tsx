import type { ReactNode } from 'react';

export function BatchPanel(): ReactNode {
  return null;
}
