import { Play } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import type { JsonObject } from '../../core/json.ts';
import { useIsAdding } from '../../ui/files/use-attachments.ts';
import { isSubmitKey } from '../../ui/keyboard.ts';
import { Dialog } from '../../ui/overlays/dialog.tsx';
import type { InputsQuestion } from '../../workspace/host.ts';
import { FieldsForm, isFilledIn } from '../forms/index.ts';
import { t } from './messages.ts';

interface InputsDialogProps extends InputsQuestion {
  onClose: (inputs?: JsonObject) => void;
}

export function InputsDialog({ flowName, fields, remembered, alone, onClose }: InputsDialogProps): ReactNode {
  const [values, setValues] = useState(remembered);
  const [tries, setTries] = useState(0);
  const form = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (tries > 0) form.current?.querySelector<HTMLElement>('[aria-invalid=true], button[data-invalid=true]')?.focus();
  }, [tries]);
  const isAdding = useIsAdding();
  function submit(): void {
    if (!isFilledIn(fields, values)) setTries(tries + 1);
    else if (!isAdding) onClose(values);
  }
  return (
    <Dialog
      title={t('inputsTitle', { flow: flowName })}
      onClose={onClose}
      confirm={{ children: t('run'), icon: Play, busy: isAdding, onClick: submit }}
    >
      {alone && <p className="text-muted">{t('aloneHint')}</p>}
      <div
        ref={form}
        onKeyDown={(event) => {
          if (!isSubmitKey(event) || event.target instanceof HTMLSelectElement) return;
          event.preventDefault();
          submit();
        }}
      >
        <FieldsForm fields={fields} values={values} onChange={setValues} showMissing={tries > 0} />
      </div>
    </Dialog>
  );
}
