import { Pin } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { tryParseJson, type Json } from '../../core/json.ts';
import { Dialog } from '../../ui/overlays/dialog.tsx';
import { t } from './debugger-messages.ts';
import { JsonField, prettyJson } from './json-field.tsx';

export function PinDialog({
  name,
  output,
  onClose,
}: {
  name: string;
  output: Json;
  onClose: (output?: Json) => void;
}): ReactNode {
  const [text, setText] = useState(() => prettyJson(output));
  const value = tryParseJson(text);
  return (
    <Dialog
      title={t('editOutputOf', { node: name })}
      onClose={onClose}
      confirm={{ children: t('pin'), icon: Pin, disabled: value === undefined, onClick: () => onClose(value) }}
    >
      <JsonField label={t('output')} hint={t('pinHint')} text={text} onChange={setText} />
    </Dialog>
  );
}
