export { FieldInput, FieldsForm, isFilledIn } from './fields-form.tsx';
export { t } from './messages.ts';
export { useDraft } from './use-draft.ts';
