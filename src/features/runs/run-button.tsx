import type { ReactNode } from 'react';

export function RunButton(): ReactNode {
  return null;
}
