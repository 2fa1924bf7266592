import { Route, Trash2 } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { FormRow } from '../../ui/controls/form-row.tsx';
import { TextInput } from '../../ui/controls/text-input.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { allowOrigin, readRelayed, relayedStore, removeRelay } from '../../workspace/local/relay.ts';
import { tokenStore } from '../../workspace/local/token.ts';
import { attempt } from '../../workspace/notices.ts';
import { typedOrigin, webOrigin } from '../../workspace/settings/origins.ts';
import { saveRelay } from '../../workspace/settings/save.ts';
import { localRelay, settingsStore } from '../../workspace/settings/store.ts';
import { Form } from './form.tsx';
import { Intro, Item, ItemList } from './item-list.tsx';
import { t } from './messages.ts';

const blank = { origin: '', address: '', submitted: false };

export function RelaysPanel(): ReactNode {
  const kept = useStore(settingsStore, (settings) => settings.relays);
  const token = useStore(tokenStore);
  const given = useStore(relayedStore).filter((origin) => !kept.some((relay) => relay.origin === origin));
  const relays = [...kept, ...given.map((origin) => ({ origin, address: localRelay }))];
  useEffect(() => attempt(readRelayed), [token]);
  const [draft, setDraft] = useState(blank);
  const origin = typedOrigin(draft.origin);
  const address = token && !draft.address.trim() ? localRelay : webOrigin(draft.address) && draft.address.trim();

  async function add(): Promise<void> {
    if (!origin || !address) return setDraft({ ...draft, submitted: true });
    await (address === localRelay ? allowOrigin(origin) : saveRelay({ origin, address }));
    setDraft(blank);
  }

  return (
    <>
      <Intro>{[t('relaysIntro'), t(token ? 'relaysServed' : 'relaysHosted')].join(' ')}</Intro>
      <Form className="flex items-start gap-2" onSubmit={add}>
        <FormRow label={t('relayOrigin')} error={draft.submitted && !origin && t('badOrigin')} className="flex-1">
          <TextInput
            value={draft.origin}
            placeholder="https://api.example.com"
            onChange={(text) => setDraft({ ...draft, origin: text })}
          />
        </FormRow>
        <FormRow label={t('relayAddress')} error={draft.submitted && !address && t('badAddress')} className="flex-1">
          <TextInput
            value={draft.address}
            placeholder={token ? t('localRelay') : 'http://localhost:8010'}
            onChange={(text) => setDraft({ ...draft, address: text })}
          />
        </FormRow>
        <Button type="submit" className="mt-5.5">
          {t('add')}
        </Button>
      </Form>
      {relays.length === 0 && <EmptyState icon={Route} title={t('noRelays')} className="flex-1" />}
      <ItemList>
        {relays.map((relay) => (
          <Item
            key={relay.origin}
            icon={Route}
            name={relay.origin}
            detail={`→ ${relay.address === localRelay ? t('localRelay') : relay.address}`}
          >
            <IconButton
              icon={Trash2}
              label={t('deleteNamed', { name: relay.origin })}
              onClick={() => attempt(() => removeRelay(relay))}
            />
          </Item>
        ))}
      </ItemList>
    </>
  );
}
