import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger';
  size?: 'sm' | 'md';
  icon?: LucideIcon;
  /** Shows a spinner and takes no clicks. */
  busy?: boolean;
}

export function Button({
  variant = 'secondary',
  size = 'md',
  icon: Icon,
  busy,
  disabled,
  className = '',
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      data-variant={variant}
      data-size={size}
      aria-busy={busy}
      disabled={disabled || busy}
      className={`button ${className}`}
      {...rest}
    >
      {busy ? <LoaderCircle className="animate-spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({
  label,
  ...rest
}: Omit<ButtonProps, 'children'> & { icon: LucideIcon; label: string }): ReactNode {
  return <Button variant="ghost" data-square aria-label={label} title={label} {...rest} />;
}

/** A small action on a label's line. A `quiet` one takes its colour only under the pointer. */
export function LinkButton({ quiet, ...rest }: ComponentProps<'button'> & { quiet?: boolean }): ReactNode {
  const colour = quiet
    ? 'text-faint underline decoration-line-strong underline-offset-2 hover:text-accent'
    : 'text-accent hover:underline';
  return <button type="button" className={`-my-1 min-h-6 min-w-6 shrink-0 text-xs ${colour}`} {...rest} />;
}
