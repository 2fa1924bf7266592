import { Search, type LucideIcon } from 'lucide-react';
import { Fragment, useEffect, useId, useState, type KeyboardEvent, type ReactNode } from 'react';
import { Kbd } from '../kbd.tsx';
import { indexAfterKey, isComposing, isSubmitKey } from '../keyboard.ts';
import { t } from '../messages.ts';
import { searchItems, type Searchable } from './picker-search.ts';

export interface PickerItem extends Searchable {
  id: string;
  icon?: LucideIcon;
  shortcut?: string;
  disabled?: boolean;
}

interface PickerProps<T> {
  items: readonly T[];
  onPick: (item: T) => void;
  /** Also names the search box and the list. */
  placeholder: string;
  empty?: string;
}

const MOST_SHOWN = 100;

export function Picker<T extends PickerItem>({
  items,
  onPick,
  placeholder,
  empty = t('noMatches'),
}: PickerProps<T>): ReactNode {
  const id = useId();
  const [query, setQuery] = useState('');
  const [active, setActive] = useState(0);
  const found = searchItems(items, query);
  const shown = found.slice(0, MOST_SHOWN);
  const grouped = query.trim() === '';

  useEffect(() => {
    document.getElementById(`${id}${active}`)?.scrollIntoView({ block: 'nearest' });
  }, [id, active]);

  function pick(item: T | undefined): void {
    if (item && !item.disabled) onPick(item);
  }

  function handleKey(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    const next = indexAfterKey(event.key, active, shown.length);
    if (next === undefined && !isSubmitKey(event)) return;
    event.preventDefault();
    if (next === undefined) pick(shown[active]);
    else setActive(next);
  }

  return (
    <div className="flex min-h-0 flex-col">
      <div className="flex shrink-0 items-center gap-2 border-b px-3">
        <Search className="text-faint" />
        <input
          autoFocus
          role="combobox"
          aria-label={placeholder}
          aria-expanded={shown.length > 0}
          aria-controls={id}
          aria-activedescendant={shown[active] && `${id}${active}`}
          autoComplete="off"
          spellCheck={false}
          placeholder={placeholder}
          value={query}
          onChange={(event) => {
            setQuery(event.target.value);
            setActive(0);
          }}
          onKeyDown={handleKey}
          className="h-10 min-w-0 flex-1 outline-none"
        />
      </div>
      <div
        id={id}
        role="listbox"
        aria-label={placeholder}
        hidden={shown.length === 0}
        className="max-h-88 scroll-py-8 overflow-auto p-1"
        onMouseDown={(event) => event.preventDefault()}
      >
        {shown.map((item, index) => (
          <Fragment key={item.id}>
            {grouped && item.group && item.group !== shown[index - 1]?.group && (
              <div aria-hidden className="px-2 pt-2 pb-1 text-xs font-medium text-faint">
                {item.group}
              </div>
            )}
            <div
              id={`${id}${index}`}
              role="option"
              aria-selected={index === active}
              aria-disabled={item.disabled}
              className="option"
              onPointerMove={() => setActive(index)}
              onClick={() => pick(item)}
            >
              {item.icon && <item.icon className="size-4 text-muted" />}
              <div className="min-w-0 flex-1">
                <div className="truncate">{item.label}</div>
                {item.description && <div className="truncate text-sm text-faint">{item.description}</div>}
              </div>
              {item.shortcut && <Kbd keys={item.shortcut} />}
            </div>
          </Fragment>
        ))}
      </div>
      <div role="status" className="p-3 text-center text-sm text-faint empty:hidden">
        {found.length === 0 && empty}
        {found.length > shown.length && t('moreMatches', { count: found.length - shown.length })}
      </div>
    </div>
  );
}
