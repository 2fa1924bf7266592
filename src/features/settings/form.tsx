import { useId, type ReactNode } from 'react';
import { Checkbox } from '../../ui/controls/checkbox.tsx';
import { TextInput, type TextProps } from '../../ui/controls/text-input.tsx';
import { Dialog } from '../../ui/overlays/dialog.tsx';
import { attempt } from '../../workspace/notices.ts';
import { t } from './messages.ts';

interface FormProps {
  id?: string;
  className?: string;
  onSubmit: () => unknown;
  children: ReactNode;
}

export function Form({ onSubmit, className = 'flex flex-col gap-3', ...rest }: FormProps): ReactNode {
  return (
    <form
      noValidate
      className={className}
      {...rest}
      onSubmit={(event) => {
        event.preventDefault();
        attempt(onSubmit);
      }}
    />
  );
}

interface FormDialogProps {
  title: string;
  onClose: () => void;
  onSave: () => unknown;
  /** In the footer, before Cancel and Save. */
  actions?: ReactNode;
  children: ReactNode;
}

export function FormDialog({ title, onClose, onSave, actions, children }: FormDialogProps): ReactNode {
  const id = useId();
  return (
    <Dialog
      title={title}
      onClose={onClose}
      footer={actions}
      confirm={{ children: t('save'), type: 'submit', form: id }}
    >
      <Form id={id} onSubmit={onSave}>
        {children}
      </Form>
    </Dialog>
  );
}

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
