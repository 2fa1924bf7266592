import { Search, Wrench } from 'lucide-react';
import { Fragment, useState, type ReactNode } from 'react';
import { views } from '../../../nodes/views.ts';
import { IconButton } from '../../../ui/controls/button.tsx';
import type { PickerItem } from '../../../ui/overlays/picker.tsx';
import { searchItems } from '../../../ui/search.ts';
import { attempt } from '../../../workspace/notices.ts';
import { t } from '../messages.ts';
import { entries, kindItem } from './catalogue.ts';
import { startDrag } from './palette-drag.ts';
import { addAsTool, addEntry } from './palette-drop.ts';

function Row({ id: kind, label, description, picture }: PickerItem): ReactNode {
  return (
    <div className="group relative rounded-lg hover:bg-hover">
      <button
        type="button"
        draggable
        className="flex w-full items-start gap-2.5 rounded-lg px-2 py-1 text-left -outline-offset-2 *:first:mt-1.5"
        aria-label={label}
        aria-description={description}
        onClick={() => attempt(() => addEntry(kind))}
        onDragStart={(event) => startDrag(event, kind)}
      >
        {picture}
        <span className="min-w-0">
          <span className="block truncate font-medium">{label}</span>
          <span className="block text-xs text-faint">{description}</span>
        </span>
      </button>
      {views.get(kind)?.asTool === 'also' && (
        <IconButton
          icon={Wrench}
          size="sm"
          label={t('addAsTool', { kind: label })}
          className="absolute top-0.5 right-0.5 opacity-0 group-focus-within:opacity-100 group-hover:opacity-100 pointer-coarse:opacity-100"
          onClick={() => attempt(() => addAsTool(kind))}
        />
      )}
    </div>
  );
}

export function Palette(): ReactNode {
  const [query, setQuery] = useState('');
  const found = searchItems(entries.map(kindItem), query);
  const [best] = found;
  const searching = query.trim() !== '';
  return (
    <>
      <div className="relative m-2 mb-0 shrink-0">
        <Search className="pointer-events-none absolute top-1.75 left-2 text-faint" />
        <input
          type="search"
          className="control pl-7"
          aria-label={t('searchPalette')}
          placeholder={t('searchPalette')}
          value={query}
          onChange={({ target }) => setQuery(target.value)}
          onKeyDown={({ key, nativeEvent }) => {
            if (key === 'Enter' && !nativeEvent.isComposing && searching && best) attempt(() => addEntry(best.id));
          }}
        />
      </div>
      <div data-palette className="min-h-0 overflow-auto p-1.5">
        {found.map((item, index) => (
          <Fragment key={item.id}>
            {!searching && item.group !== found[index - 1]?.group && <div className="option-heading">{item.group}</div>}
            <Row {...item} />
          </Fragment>
        ))}
        <div aria-live="polite" className="p-2 text-sm text-faint empty:hidden">
          {found.length === 0 && t('noKind')}
        </div>
      </div>
    </>
  );
}
