import type { ReactNode } from 'react';

export function NodeRunSection(_props: { nodeId: string }): ReactNode {
  return null;
}
