/** The least that a React Flow page can be: a few default nodes, and nothing around them. */
import { ReactFlow } from '@xyflow/react';
import '@xyflow/react/dist/style.css';
import { createRoot } from 'react-dom/client';

const nodes = ['chat', 'agent', 'reply'].map((id, at) => ({
  id,
  data: { label: id },
  position: { x: at * 250, y: 0 },
}));
const edges = nodes.slice(1).map(({ id }, at) => ({ id, source: nodes[at].id, target: id }));

createRoot(document.getElementById('root')!).render(<ReactFlow defaultNodes={nodes} defaultEdges={edges} fitView />);
