/** The whole page, with handles on what a click would otherwise reach. */
import '../../../src/app/main.tsx';
import { restoreFlow } from '../../../src/core/flow/restore.ts';
import { bringIntoView } from '../../../src/features/canvas/camera.ts';
import { cardOf } from '../../../src/features/canvas/scene.ts';
import { currentProgram } from '../../../src/workspace/analysis.ts';
import { createFlow, openFlow } from '../../../src/workspace/library/navigation.ts';
import { PageRun, runsStore } from '../../../src/workspace/runs/store.ts';
import { cells, edges, type Contender } from './graph.ts';

const nodes = cells.map(({ id, name, position, previous }) => ({
  id,
  name,
  position,
  kind: 'prompt',
  config: { template: previous ? `After {{${previous}.text}}` : 'First' },
}));

function shownRun(): PageRun {
  if (runsStore.getState().shown) return runsStore.getState().shown!;
  const shown = new PageRun('bench', currentProgram().file);
  shown.add({
    type: 'start',
    span: 'run',
    parent: null,
    at: 0,
    subject: { role: 'flow', name: 'Grid', flowId: 'grid' },
  });
  runsStore.setState({ shown });
  return shown;
}

const contender: Contender = {
  open: () => openFlow('grid'),
  zoomTo: (id) => bringIntoView(cardOf(id)!),
  toggle(id) {
    const run = shownRun();
    const place = { span: `run/${id}`, parent: 'run', at: Date.now() };
    const span = run.trace.nodes.get(id);
    if (span && !span.ending) run.add({ ...place, type: 'end', ending: { status: 'succeeded' }, usage: null });
    else run.add({ ...place, type: 'start', subject: { role: 'step', name: id, flowId: 'grid', nodeId: id } });
  },
  countDone: () =>
    document.querySelector('.sketch [data-state=succeeded]')?.getAttribute('d')?.match(/M/g)?.length ??
    document.querySelectorAll('.card[data-state=succeeded]').length,
};

// Once the page has started, the graph waits in its library.
const timer = setInterval(async () => {
  if (!document.querySelector('.react-flow__node')) return;
  clearInterval(timer);
  await createFlow(restoreFlow({ id: 'grid', name: 'Grid', nodes, edges }), { open: false });
  const prepareEdits = async (size: number) => (await import('./editing.ts')).prepareEdits(size);
  Object.assign(window, { contender, prepareEdits });
}, 50);
