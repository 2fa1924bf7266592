import type { ComponentProps, ReactNode } from 'react';
import { useRowAria } from './form-row.tsx';

interface CheckboxProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  checked: boolean;
  onChange: (checked: boolean) => void;
  label?: ReactNode;
}

export function Checkbox({ onChange, label, className = '', ...rest }: CheckboxProps): ReactNode {
  const aria = useRowAria(rest['aria-label']);
  return (
    <label
      className={`inline-flex min-h-6 cursor-pointer items-center gap-2 has-disabled:cursor-default has-disabled:text-faint ${className}`}
    >
      <input
        type="checkbox"
        {...(label ? {} : aria)}
        {...rest}
        className={rest.role === 'switch' ? 'switch' : 'size-3.5 shrink-0 accent-accent'}
        onChange={(event) => onChange(event.target.checked)}
      />
      {label}
    </label>
  );
}

export function Switch(props: CheckboxProps): ReactNode {
  return <Checkbox role="switch" {...props} />;
}
