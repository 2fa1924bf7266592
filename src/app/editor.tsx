import type { ReactNode } from 'react';
import { Canvas } from '../features/canvas/index.ts';
import { useFlow } from '../features/editor/index.ts';
import { EvaluationView } from '../features/evaluation/index.ts';
import { Inspector } from '../features/inspector/index.ts';
import { createPreference } from '../storage/preferences.ts';
import { ErrorBoundary } from '../ui/error-boundary.tsx';
import { onDemand } from '../ui/on-demand.tsx';
import { FirstSteps } from './first-steps.tsx';
import { t } from './messages.ts';
import { usePanels } from './room.ts';
import { Split, type SplitLayout } from './split.tsx';

const Drawer = onDemand(async () => (await import('./drawer.tsx')).Drawer);

const layouts = {
  column: { orientation: 'horizontal', size: createPreference('drawerWidth', 400), unit: 'px', least: [240, 340] },
  ownColumn: {
    orientation: 'horizontal',
    size: createPreference('inspectorWidth', 360),
    unit: 'px',
    least: [240, 288],
  },
  sheet: { orientation: 'vertical', size: createPreference('sheetShare', 66), unit: '%', least: [56, 200] },
  stacked: { orientation: 'vertical', size: createPreference('drawerHeightShare', 54), unit: '%', least: [140, 200] },
  halves: { orientation: 'horizontal', size: createPreference('drawerWidthShare', 54), unit: '%', least: [240, 340] },
} satisfies Record<string, SplitLayout>;

/** The canvas or the evaluation, and the inspector and the drawer while they are open. */
export function Editor(): ReactNode {
  const flowId = useFlow(({ id }) => id);
  const { room, selected, ...open } = usePanels();
  const inspector = open.inspector && (
    <ErrorBoundary resetKey={selected}>
      <Inspector />
    </ErrorBoundary>
  );
  const drawer = open.drawer && (
    <ErrorBoundary>
      <Drawer tab={open.drawer} />
    </ErrorBoundary>
  );
  const [wide, under] = [room === 'wide', room === 'phone' || room === 'tablet'];
  const shared = (inspector || drawer) && (
    <Split {...(under ? layouts.halves : layouts.stacked)} side={drawer} resizeLabel={t('resizeInspector')}>
      {inspector}
    </Split>
  );
  return (
    <Split
      {...(under ? layouts.sheet : layouts.column)}
      side={wide ? drawer : shared}
      resizeLabel={t(wide ? 'resizeDrawer' : 'resizePanels')}
    >
      <Split {...layouts.ownColumn} side={wide && inspector} resizeLabel={t('resizeInspector')}>
        {!open.evaluating && <FirstSteps />}
        <div className="relative flex-1">
          <ErrorBoundary key={flowId} resetKey={String(open.evaluating)}>
            {open.evaluating ? <EvaluationView /> : <Canvas />}
          </ErrorBoundary>
        </div>
      </Split>
    </Split>
  );
}
