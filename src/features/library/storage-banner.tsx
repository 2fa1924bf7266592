import type { ReactNode } from 'react';

export function StorageBanner(): ReactNode {
  return null;
}
