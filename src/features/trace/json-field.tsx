import type { ReactNode } from 'react';
import { tryParseJson, type Json } from '../../core/json.ts';
import { CodeEditor } from '../../ui/code-editor.tsx';
import { FormRow } from '../../ui/controls/form-row.tsx';
import { t } from './debugger-messages.ts';

export function prettyJson(value: Json | undefined): string {
  return JSON.stringify(value ?? null, null, 2);
}

interface JsonFieldProps {
  label: string;
  hint?: string;
  action?: ReactNode;
  text: string;
  onChange: (text: string) => void;
}

export function JsonField({ label, hint, action, text, onChange }: JsonFieldProps): ReactNode {
  return (
    <FormRow
      label={label}
      hint={hint}
      action={action}
      error={tryParseJson(text) === undefined ? t('notJson') : undefined}
    >
      <CodeEditor language="json" value={text} onChange={onChange} minLines={2} maxLines={12} title={label} />
    </FormRow>
  );
}
