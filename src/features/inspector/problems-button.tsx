import type { ReactNode } from 'react';

export function ProblemsButton(): ReactNode {
  return null;
}
