import type { ReactNode } from 'react';
import { Checkbox } from '../../ui/controls/checkbox.tsx';
import { TextInput, type TextProps } from '../../ui/controls/text-input.tsx';
import { t } from './messages.ts';

/** Not a password box, which a browser would offer to save and to fill in elsewhere. */
export function SecretInput(props: TextProps<'input'>): ReactNode {
  return <TextInput spellCheck={false} className="not-placeholder-shown:[-webkit-text-security:disc]" {...props} />;
}

export function TabOnly({ checked, onChange }: { checked: boolean; onChange: (checked: boolean) => void }): ReactNode {
  return (
    <div className="-mt-1.5 flex flex-wrap items-center justify-between gap-x-3">
      <Checkbox checked={checked} onChange={onChange} label={t('tabOnly')} />
      <span className="text-sm text-faint">{t(checked ? 'tabOnlyHint' : 'storedHint')}</span>
    </div>
  );
}
