export { isFilledIn } from './faults.ts';
export { FieldInput } from './field-input.tsx';
export { FieldsForm } from './fields-form.tsx';
export { fieldsOf, isChoice, type FormField } from './form-field.ts';
export { t } from './messages.ts';
export { OptionButtons } from './option-buttons.tsx';
export { useDraft } from './use-draft.ts';
export { visibleText } from './visible-text.ts';
