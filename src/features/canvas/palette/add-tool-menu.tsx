import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { Button } from '../../../ui/controls/button.tsx';
import { analysisStore } from '../../../workspace/analysis.ts';
import { t } from '../messages.ts';
import { openToolPicker } from '../popups.ts';

/** Offers new tools and the nodes already on the canvas. For a loop, it chooses the body. */
export function AddToolMenu({ callerId }: { callerId: string }): ReactNode {
  const isLoop = useStore(analysisStore, ({ program }) => program.main.byId.get(callerId)?.kind?.uses === 'body');
  return (
    <Button
      size="sm"
      icon={Plus}
      aria-haspopup="dialog"
      onClick={(event) => openToolPicker(callerId, event.currentTarget)}
    >
      {t(isLoop ? 'chooseBody' : 'addTool')}
    </Button>
  );
}
