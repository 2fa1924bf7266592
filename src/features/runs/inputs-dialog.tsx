import { Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Field } from '../../core/flow/types.ts';
import type { JsonObject } from '../../core/json.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { isSubmitKey } from '../../ui/keyboard.ts';
import { FieldsForm, isFilledIn } from '../inspector/fields-form.tsx';
import { t } from './debugger-messages.ts';

interface InputsDialogProps {
  flowName: string;
  fields: readonly Field[];
  remembered: JsonObject;
  /** It is a subflow, run without a caller. */
  alone: boolean;
  onClose: (inputs?: JsonObject) => void;
}

export function InputsDialog({ flowName, fields, remembered, alone, onClose }: InputsDialogProps): ReactNode {
  const [values, setValues] = useState(remembered);
  const [tried, setTried] = useState(false);
  const submit = (): void => (isFilledIn(fields, values) ? onClose(values) : setTried(true));
  return (
    <Dialog
      title={t('inputsTitle', { flow: flowName })}
      onClose={() => onClose()}
      footer={
        <>
          <Button onClick={() => onClose()}>{t('cancel')}</Button>
          <Button variant="primary" icon={Play} onClick={submit}>
            {t('run')}
          </Button>
        </>
      }
    >
      {alone && <p className="text-muted">{t('aloneHint')}</p>}
      <div
        onKeyDown={(event) => {
          if (!isSubmitKey(event) || event.target instanceof HTMLSelectElement) return;
          event.preventDefault();
          submit();
        }}
      >
        <FieldsForm fields={fields} values={values} onChange={setValues} showMissing={tried} />
      </div>
    </Dialog>
  );
}
