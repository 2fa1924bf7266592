import type { ReactNode } from 'react';
import { t } from './messages.ts';
import { Select, type Option, type SelectProps } from './select.tsx';

/** Labels that `TextDecoder` accepts. */
export type Encoding = 'utf-8' | 'gb18030' | 'utf-16le' | 'utf-16be';

const options: Option<Encoding>[] = [
  { value: 'utf-8', label: 'UTF-8' },
  { value: 'gb18030', label: 'GB18030 (GBK)' },
  { value: 'utf-16le', label: 'UTF-16' },
  { value: 'utf-16be', label: 'UTF-16 BE' },
];

export function EncodingSelect(props: Omit<SelectProps<Encoding>, 'options'>): ReactNode {
  return <Select aria-label={t('encoding')} options={options} {...props} />;
}
