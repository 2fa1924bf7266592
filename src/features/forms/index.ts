export { fits, isFilledIn } from './faults.ts';
export { FieldInput } from './field-input.tsx';
export { FieldRow, FieldsForm } from './fields-form.tsx';
export { fieldOf, fieldsOf } from './form-field.ts';
export { t } from './messages.ts';
export { useDraft } from './use-draft.ts';
export { visibleText } from './visible-text.ts';
