import { CircleAlert } from 'lucide-react';
import { createContext, use, useId, useRef, type AriaAttributes, type ComponentProps, type ReactNode } from 'react';

type RowAria = Pick<AriaAttributes, 'aria-labelledby' | 'aria-describedby' | 'aria-invalid'>;

const RowContext = createContext<RowAria>({});

/** What a control takes from the row around it. Its own label and validity win. */
export function useRowAria(ownLabel: string | undefined, invalid?: boolean): RowAria {
  const row = use(RowContext);
  return {
    'aria-labelledby': ownLabel ? undefined : row['aria-labelledby'],
    'aria-describedby': row['aria-describedby'],
    'aria-invalid': invalid ?? row['aria-invalid'],
  };
}

interface FormRowProps extends ComponentProps<'div'> {
  label: string;
  hint?: ReactNode;
  error?: ReactNode;
  /** Shown at the far end of the label's line. */
  action?: ReactNode;
}

export function FormRow({ label, hint, error, action, className = '', children, ...rest }: FormRowProps): ReactNode {
  const id = useId();
  const body = useRef<HTMLDivElement>(null);
  const aria: RowAria = {
    'aria-labelledby': `${id}label`,
    'aria-describedby': error || hint ? `${id}note` : undefined,
    'aria-invalid': error ? true : undefined,
  };
  const focusControl = (): void =>
    body.current?.querySelector<HTMLElement>('input, textarea, select, [contenteditable]')?.focus();
  return (
    <div className={`flex min-w-0 flex-col gap-1 ${className}`} {...rest}>
      <div className="flex items-center justify-between gap-2">
        <span id={`${id}label`} className="cursor-default text-sm font-medium text-muted" onClick={focusControl}>
          {label}
        </span>
        {action}
      </div>
      <div ref={body} className="flex flex-col gap-1.5">
        <RowContext value={aria}>{children}</RowContext>
      </div>
      <div id={`${id}note`} className="text-sm wrap-anywhere text-faint empty:hidden">
        {error ? (
          <div role="alert" className="flex gap-1 text-danger">
            <CircleAlert className="mt-0.5" />
            {error}
          </div>
        ) : (
          hint
        )}
      </div>
    </div>
  );
}

export function Hint({ children }: { children: ReactNode }): ReactNode {
  return children && <p className="text-sm wrap-anywhere text-faint">{children}</p>;
}
