import type { ReactNode } from 'react';

interface ProgressBarProps {
  label: string;
  /** Left out while the amount of work is unknown. */
  value?: number;
  max?: number;
  className?: string;
}

export function ProgressBar({ label, value, max = 1, className = '' }: ProgressBarProps): ReactNode {
  const share = value === undefined ? 1 : Math.min(1, value / (max || 1));
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={value}
      aria-valuemax={max}
      className={`h-1.5 overflow-hidden rounded-full bg-line ${className}`}
    >
      <div
        className={`h-full origin-left bg-accent transition-transform ${value === undefined ? 'animate-pulse opacity-60' : ''}`}
        style={{ transform: `scaleX(${share})` }}
      />
    </div>
  );
}
