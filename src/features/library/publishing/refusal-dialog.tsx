import type { ReactNode } from 'react';
import { Button } from '../../../ui/controls/button.tsx';
import { Dialog } from '../../../ui/overlays/dialog.tsx';
import { t } from './messages.ts';

export interface Obstacle {
  text: string;
  /** Leads to the field, if that is in the open flow. */
  show?: () => void;
}

interface RefusalProps {
  name: string;
  obstacles: Obstacle[];
  onClose: () => void;
}

const mostShown = 50;

export function RefusalDialog({ name, obstacles, onClose }: RefusalProps): ReactNode {
  return (
    <Dialog
      title={t('cannotPublish', { name })}
      onClose={onClose}
      footer={
        <Button data-autofocus onClick={() => onClose()}>
          {t('close')}
        </Button>
      }
    >
      <p className="text-muted">{t('fixFirst')}</p>
      <ul className="divide-y rounded-lg border">
        {obstacles.slice(0, mostShown).map(({ text, show }, index) => (
          <li key={index} className="p-1 wrap-anywhere">
            {show ? (
              <button type="button" className="option hover:bg-hover" onClick={() => (onClose(), show())}>
                {text}
              </button>
            ) : (
              <p className="px-2 py-1">{text}</p>
            )}
          </li>
        ))}
      </ul>
      {obstacles.length > mostShown && (
        <p className="text-faint">{t('andMore', { count: obstacles.length - mostShown })}</p>
      )}
    </Dialog>
  );
}
