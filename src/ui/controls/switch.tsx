import type { ReactNode } from 'react';
import { Checkbox, type CheckboxProps } from './checkbox.tsx';

export function Switch(props: CheckboxProps): ReactNode {
  return <Checkbox role="switch" {...props} />;
}
