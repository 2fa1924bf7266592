export { isFilledIn } from './faults.ts';
export { FieldInput } from './field-input.tsx';
export { FieldsForm } from './fields-form.tsx';
export { fieldsOf, type FormField } from './form-field.ts';
export { t } from './messages.ts';
export { useDraft } from './use-draft.ts';
export { visibleText } from './visible-text.ts';
