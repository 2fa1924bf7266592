import type { ReactNode } from 'react';
import { listPublished, versions } from '../../../storage/versions.ts';
import { Picker } from '../../../ui/overlays/picker.tsx';
import { PopupPanel, type Anchor } from '../../../ui/overlays/popups.tsx';
import { attempt } from '../../../workspace/notices.ts';
import { useQuery } from '../../editor/index.ts';
import { flowItems, type Choices } from './choices.ts';

interface Props {
  anchor: Anchor;
  choices: Choices;
  onClose: () => void;
}

export function ChoicePicker({ anchor, choices, onClose }: Props): ReactNode {
  const { title, items, addFlow } = choices;
  const published = useQuery(versions, async () => (addFlow ? listPublished() : []));
  return (
    <PopupPanel anchor={anchor} onClose={onClose} label={title} className="w-72">
      <Picker
        items={[...items, ...flowItems(choices, published ?? [])]}
        placeholder={title}
        onPick={({ run }) => {
          onClose();
          attempt(run);
        }}
      />
    </PopupPanel>
  );
}
