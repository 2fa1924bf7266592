import type { ReactNode } from 'react';

export function ModelButton(): ReactNode {
  return null;
}
