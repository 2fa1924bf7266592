import { useState, type ReactNode } from 'react';
import { listPublished, versions } from '../../../storage/versions.ts';
import { Picker } from '../../../ui/overlays/picker.tsx';
import { PopupPanel, type Anchor } from '../../../ui/overlays/popups.tsx';
import { attempt } from '../../../workspace/notices.ts';
import { useQuery } from '../../editor/index.ts';
import * as lists from './choices.ts';

interface Props {
  anchor: Anchor;
  list: (all: typeof lists) => lists.Choices;
  onClose: () => void;
}

export function ChoicePicker({ anchor, list, onClose }: Props): ReactNode {
  const [choices] = useState(() => list(lists));
  const { title, items, addFlow } = choices;
  const published = useQuery(versions, async () => (addFlow ? listPublished() : []));
  return (
    <PopupPanel anchor={anchor} onClose={onClose} label={title} className="w-72">
      <Picker
        items={[...items, ...lists.flowItems(choices, published ?? [])]}
        placeholder={title}
        onPick={({ run }) => {
          onClose();
          attempt(run);
        }}
      />
    </PopupPanel>
  );
}
