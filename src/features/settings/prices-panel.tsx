import { Coins, Pencil, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { priceList } from '../../adapters/models/prices.ts';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { FormRow } from '../../ui/controls/form-row.tsx';
import { NumberInput } from '../../ui/controls/number-input.tsx';
import { SuggestInput } from '../../ui/controls/text-input.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { attempt } from '../../workspace/notices.ts';
import { deleteSetting, saveSetting } from '../../workspace/settings/save.ts';
import { settingsStore, type Price } from '../../workspace/settings/store.ts';
import { Form } from './form.tsx';
import { Intro, Item, ItemList } from './item-list.tsx';
import { t } from './messages.ts';

function detailOf({ input, output, cachedInput: cached }: Price): string {
  return cached === undefined ? t('priceDetail', { input, output }) : t('cachedDetail', { input, cached, output });
}

export function PricesPanel(): ReactNode {
  const { prices, connections } = useStore(settingsStore);
  const [draft, setDraft] = useState<Partial<Price>>({});
  const { name = '', input, output, cachedInput } = draft;
  const complete = name.trim() !== '' && input !== undefined && output !== undefined;

  async function save(): Promise<void> {
    if (!complete) return;
    await saveSetting({ kind: 'price', name: name.trim(), input, output, cachedInput });
    setDraft({});
  }

  return (
    <>
      <Intro>{t('pricesIntro', priceList)}</Intro>
      <Form className="flex items-end gap-2" onSubmit={save}>
        <FormRow label={t('model')} className="flex-1">
          <SuggestInput
            value={name}
            suggestions={connections.flatMap(({ model }) => model ?? [])}
            onChange={(text) => setDraft({ ...draft, name: text })}
          />
        </FormRow>
        {(['input', 'cachedInput', 'output'] as const).map((side) => (
          <FormRow key={side} label={t(`${side}Price`)} className="w-20">
            <NumberInput value={draft[side]} min={0} onChange={(price) => setDraft({ ...draft, [side]: price })} />
          </FormRow>
        ))}
        <Button type="submit" disabled={!complete}>
          {t('save')}
        </Button>
      </Form>
      {prices.length === 0 && <EmptyState icon={Coins} title={t('noPrices')} className="flex-1" />}
      <ItemList>
        {prices.map((price) => (
          <Item key={price.name} icon={Coins} name={price.name} detail={detailOf(price)}>
            <IconButton icon={Pencil} label={t('editNamed', price)} onClick={() => setDraft(price)} />
            <IconButton
              icon={Trash2}
              label={t('deleteNamed', price)}
              onClick={() => attempt(() => deleteSetting(price))}
            />
          </Item>
        ))}
      </ItemList>
    </>
  );
}
