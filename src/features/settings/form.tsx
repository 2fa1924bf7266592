import { useId, type ReactNode } from 'react';
import { Button } from '../../ui/controls/button.tsx';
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
  const footer = (
    <>
      {actions}
      <Button onClick={() => onClose()}>{t('cancel')}</Button>
      <Button variant="primary" type="submit" form={id}>
        {t('save')}
      </Button>
    </>
  );
  return (
    <Dialog title={title} onClose={onClose} footer={footer}>
      <Form id={id} onSubmit={onSave}>
        {children}
      </Form>
    </Dialog>
  );
}
