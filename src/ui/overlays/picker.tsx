import { Autocomplete } from '@base-ui/react/autocomplete';
import { Search, type LucideIcon } from 'lucide-react';
import { Fragment, useState, type ReactNode } from 'react';
import { Kbd } from '../kbd.tsx';
import { t } from '../messages.ts';
import { searchItems, type Searchable } from '../search.ts';

export interface PickerItem extends Searchable {
  id: string;
  icon?: LucideIcon;
  /** Drawn in place of an icon. */
  picture?: ReactNode;
  shortcut?: string;
  disabled?: boolean;
}

interface PickerProps<T> {
  items: readonly T[];
  onPick: (item: T) => void;
  /** Also names the search box and the list. */
  placeholder: string;
}

const mostShown = 100;

/** A search box above the items that match it. */
export function Picker<T extends PickerItem>({ items, onPick, placeholder }: PickerProps<T>): ReactNode {
  const [query, setQuery] = useState('');
  const found = searchItems(items, query);
  const shown = found.slice(0, mostShown);
  const grouped = query.trim() === '';

  return (
    <Autocomplete.Root
      inline
      open
      autoHighlight="always"
      keepHighlight
      filter={null}
      items={shown.map(({ id }) => id)}
      value={query}
      onValueChange={(text, { reason }) => reason === 'input-change' && setQuery(text)}
    >
      <div className="flex shrink-0 items-center gap-2 border-b px-3">
        <Search className="text-faint" />
        <Autocomplete.Input
          autoFocus
          aria-label={placeholder}
          placeholder={placeholder}
          className="h-10 min-w-0 flex-1 outline-none"
        />
      </div>
      <Autocomplete.List aria-label={placeholder} className="max-h-88 scroll-py-8 overflow-auto p-1 empty:hidden">
        {shown.map((item, index) => (
          <Fragment key={item.id}>
            {grouped && item.group && item.group !== shown[index - 1]?.group && (
              <div aria-hidden className="option-heading">
                {item.group}
              </div>
            )}
            <Autocomplete.Item value={item.id} disabled={item.disabled} className="option" onClick={() => onPick(item)}>
              {item.icon ? <item.icon className="size-4 text-muted" /> : item.picture}
              <div className="min-w-0 flex-1">
                <div className="truncate">{item.label}</div>
                {item.description && <div className="line-clamp-2 text-sm text-faint">{item.description}</div>}
              </div>
              {item.shortcut && <Kbd keys={item.shortcut} />}
            </Autocomplete.Item>
          </Fragment>
        ))}
      </Autocomplete.List>
      <div role="status" className="p-3 text-center text-sm text-faint empty:hidden">
        {found.length === 0 && t('noMatches')}
        {found.length > shown.length && t('moreMatches', { count: found.length - shown.length })}
      </div>
    </Autocomplete.Root>
  );
}
