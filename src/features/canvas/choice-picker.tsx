import { useState, type ReactNode } from 'react';
import { Floating, type Anchor } from '../../ui/floating.tsx';
import { Picker } from '../../ui/picker.tsx';
import { attempt } from '../editor/report.ts';
import * as lists from './choices.ts';

interface Props {
  anchor: Anchor;
  list: (all: typeof lists) => lists.Choices;
  onClose: () => void;
}

export function ChoicePicker({ anchor, list, onClose }: Props): ReactNode {
  const [{ title, items }] = useState(() => list(lists));
  return (
    <Floating anchor={anchor} onClose={onClose} aria-label={title} className="w-72">
      <Picker
        items={items}
        placeholder={title}
        onPick={({ run }) => {
          onClose();
          attempt(run);
        }}
      />
    </Floating>
  );
}
