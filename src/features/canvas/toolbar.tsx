import { Maximize, Network, Plus, Redo2, Undo2, ZoomIn, ZoomOut } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { IconButton } from '../../ui/controls/button.tsx';
import { documentStore, redo, undo } from '../../workspace/document.ts';
import { attempt } from '../../workspace/notices.ts';
import { fitAll, zoomBy, zoomStep } from './camera.ts';
import { t } from './messages.ts';
import { openNodePicker } from './popups.ts';

const tidy = async (): Promise<void> => (await import('./edits/tidy.ts')).tidy();

export const Toolbar = memo(function Toolbar(): ReactNode {
  const canUndo = useStore(documentStore, ({ past }) => past.length > 0);
  const canRedo = useStore(documentStore, ({ future }) => future.length > 0);
  const divider = <span className="mx-0.5 h-4 border-l" />;
  return (
    <div className="toolbar absolute bottom-3 left-3 z-10">
      <IconButton icon={Plus} label={t('addNode')} onClick={(event) => openNodePicker(event.currentTarget)} />
      <IconButton icon={Network} label={t('tidy')} className="*:-rotate-90" onClick={() => attempt(tidy)} />
      {divider}
      <IconButton data-repeats icon={Undo2} label={t('undo')} disabled={!canUndo} onClick={undo} />
      <IconButton data-repeats icon={Redo2} label={t('redo')} disabled={!canRedo} onClick={redo} />
      {divider}
      <IconButton data-repeats icon={ZoomOut} label={t('zoomOut')} onClick={() => zoomBy(1 / zoomStep)} />
      <IconButton data-repeats icon={ZoomIn} label={t('zoomIn')} onClick={() => zoomBy(zoomStep)} />
      <IconButton icon={Maximize} label={t('fit')} onClick={fitAll} />
    </div>
  );
});
