import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from './messages.ts';

export function Spinner({ label = t('loading'), className = '' }: { label?: string; className?: string }): ReactNode {
  return <LoaderCircle role="img" aria-label={label} className={`animate-spin ${className}`} />;
}
