import { Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Failure } from '../../core/failure.ts';
import { describeValue } from '../../core/files/file.ts';
import { withValueAt } from '../../core/json-path.ts';
import { isObject, own, sameJson, type Json, type JsonObject, type Path } from '../../core/json.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { Button, IconButton, LinkButton } from '../../ui/controls/button.tsx';
import { FormRow } from '../../ui/controls/form-row.tsx';
import { Notice } from '../../ui/notice.tsx';
import { concerns, faultOf, faultsIn } from './faults.ts';
import { FieldInput, type FieldInputProps } from './field-input.tsx';
import { isChoice, typeOfValue, type FormField } from './form-field.ts';
import { t } from './messages.ts';
import { nameOfOption } from './option-buttons.tsx';
import { visibleText } from './visible-text.ts';

interface FieldsFormProps {
  fields: readonly FormField[];
  /**
   * An untouched box keeps its value, or stays absent. A blank one is absent unless it is for text.
   * Text that does not convert is kept as text, and marked.
   */
  values: JsonObject;
  onChange: (values: JsonObject) => void;
  /** Marks the required fields that are blank too, as after an attempt to submit. */
  showMissing?: boolean;
  /** Why the engine refused these values. Each fault in it is shown at its box. */
  refusal?: Failure;
}

/** Where a part of the form is, and the engine's faults within it. */
interface Place {
  path: Path;
  faults: readonly Failure[];
  showMissing: boolean;
}

/** Past this many, parts and items are quicker to read as JSON. */
const mostRows = 30;

export function FieldsForm({ refusal, showMissing = false, ...props }: FieldsFormProps): ReactNode {
  const faults = refusal ? faultsIn(refusal) : [];
  const unplaced = faults.filter((fault) => !props.fields.some(({ name }) => concerns(fault, [name])));
  return (
    <div className="flex flex-col gap-3">
      <Parts {...props} place={{ path: [], faults, showMissing }} />
      {unplaced.length > 0 && <Notice tone="danger">{unplaced.map(describeFailure).join(' ')}</Notice>}
    </div>
  );
}

function within({ path, faults, showMissing }: Place, key: string | number): Place {
  const inner = [...path, key];
  return { path: inner, faults: faults.filter((fault) => concerns(fault, inner)), showMissing };
}

/** Beside values that were given, the optional fields that were not wait behind a button. */
function Parts({ fields, values, onChange, place }: FieldsFormProps & { place: Place }): ReactNode {
  const [showsAll, setShowsAll] = useState(!fields.some(({ given }) => given?.length));
  const isWanted = ({ name, required, given }: FormField): boolean =>
    Boolean(required || given?.length) || Object.hasOwn(values, name) || within(place, name).faults.length > 0;
  const shown = showsAll ? fields : fields.filter(isWanted);
  return (
    <>
      {shown.map((field) => (
        <FieldRow
          key={fields.indexOf(field)}
          field={field}
          value={own(values, field.name)}
          place={within(place, field.name)}
          onChange={(next) =>
            onChange(withValueAt(values, [field.name], next ?? (field.required && field.nullable ? null : next)))
          }
        />
      ))}
      {shown.length < fields.length && (
        <MoreButton label={t('more', { count: fields.length - shown.length })} onClick={() => setShowsAll(true)} />
      )}
    </>
  );
}

interface FieldRowProps extends FieldInputProps {
  place: Place;
  onRemove?: () => void;
}

function FieldRow({ field, value, onChange, place, onRemove }: FieldRowProps): ReactNode {
  const listed = field.parts?.() ?? [];
  const object = isObject(value) ? value : undefined;
  // A key that was typed as JSON gets a row too, so that the form hides nothing.
  const typedKeys = Object.keys(object ?? {}).filter((key) => !listed.some(({ name }) => name === key));
  const parts: FormField[] = [...listed, ...typedKeys.map((name) => ({ name }))];
  const item = field.item?.();
  const list = item && Array.isArray(value) ? value : undefined;
  const hasRows = listed.length > 0 || item !== undefined;
  const [asJson, setAsJson] = useState(Object.keys(object ?? list ?? {}).length > mostRows);
  const isBlank = value === undefined || value === null;
  const isGroup = hasRows && !asJson && (isBlank || Boolean(item ? list : object));

  const keys = list?.map((_each, index) => index) ?? (object ? parts.map(({ name }) => name) : []);
  const refused = place.faults.filter(
    (fault) => !isGroup || !keys.some((key) => concerns(fault, [...place.path, key])),
  );
  const text = isGroup ? '' : describeValue(value);
  // A box shows the default as its placeholder. Buttons and rows have none, and would send it unseen.
  const hidesDefault = isBlank && field.default !== undefined && (isGroup || (field.asButtons && isChoice(field)));
  const about = [field.description, hidesDefault && t('byDefault', { value: nameOfOption(field, field.default) })];
  const hint =
    visibleText(text) === text ? about.filter(Boolean).join(' · ') : t('hidden', { text: visibleText(text) });
  const label = visibleText(field.name);
  const type = t(field.integer ? 'integer' : (field.type ?? typeOfValue(value) ?? 'any'));
  const canReset = field.given?.length === 1 && place.path.every((key) => typeof key === 'string');
  const canUnset = !onRemove && !isBlank && (value === '' || (!field.required && field.given && !isTypedIn(field)));

  return (
    <FormRow
      label={label}
      hint={hint}
      error={faultOf(field, value, place.showMissing) ?? refused.map(describeFailure).join(' ')}
      {...(isGroup && { role: 'group', 'aria-label': label })}
      action={
        <span className="flex shrink-0 items-center gap-2 text-xs text-faint">
          {canReset && !sameJson(field.given?.[0], value) && (
            <LinkButton onClick={() => onChange(field.given?.[0])}>{t('reset')}</LinkButton>
          )}
          {canUnset && (
            <LinkButton quiet={value !== ''} onClick={() => onChange(undefined)}>
              {t(field.default === undefined ? 'leaveOut' : 'useDefault')}
            </LinkButton>
          )}
          {hasRows && !onRemove && (
            <LinkButton quiet onClick={() => setAsJson(isGroup)}>
              {t(isGroup ? 'asJson' : 'asForm')}
            </LinkButton>
          )}
          {onRemove ? (
            <IconButton size="sm" icon={X} label={t('remove', { item: label })} onClick={onRemove} />
          ) : (
            !hasRows && !(canUnset && value !== '') && (field.required ? t('required', { type }) : type)
          )}
        </span>
      }
    >
      {isGroup ? (
        <div className="ml-0.5 flex flex-col gap-2 border-l-2 pl-2.5">
          {item ? (
            <Items item={item} list={list ?? []} onChange={onChange} place={place} name={field.name} />
          ) : object ? (
            <Parts fields={parts} values={object} onChange={onChange} place={place} />
          ) : (
            <MoreButton label={t('fillIn')} onClick={() => onChange({})} />
          )}
        </div>
      ) : (
        <FieldInput
          field={field}
          value={value}
          onChange={(next) => {
            // Or the box would turn into rows in the middle of typing, as soon as the JSON is whole.
            if (hasRows) setAsJson(true);
            onChange(next);
          }}
        />
      )}
    </FormRow>
  );
}

/** Whether its value is typed into a box, where deleting it is the way to leave it out. */
function isTypedIn({ type, options, parts, item }: FormField): boolean {
  return !(type === 'boolean' || options?.length || parts || item);
}

interface ItemsProps {
  name: string;
  item: FormField;
  list: Json[];
  onChange: (list: Json[]) => void;
  place: Place;
}

function Items({ name, item, list, onChange, place }: ItemsProps): ReactNode {
  const blank = item.options?.length
    ? null
    : (own<Json>({ text: '', boolean: false, object: {}, array: [] }, item.type ?? '') ?? null);
  return (
    <>
      {list.map((each, index) => (
        <FieldRow
          key={index}
          field={{ ...item, name: `${name} ${index + 1}` }}
          value={each}
          place={within(place, index)}
          onChange={(next) => onChange(list.with(index, next ?? null))}
          onRemove={() => onChange(list.toSpliced(index, 1))}
        />
      ))}
      <MoreButton label={t('addItem')} onClick={() => onChange([...list, blank])} />
    </>
  );
}

function MoreButton({ label, onClick }: { label: string; onClick: () => void }): ReactNode {
  return (
    <Button data-repeats size="sm" variant="ghost" icon={Plus} className="-ml-1.5 self-start" onClick={onClick}>
      {label}
    </Button>
  );
}
