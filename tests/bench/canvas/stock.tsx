/** React Flow as its guide sets it up, with a plain memoised card and no minimap or background. */
import { Handle, Position, ReactFlow, useNodesState, useReactFlow, type Node, type NodeProps } from '@xyflow/react';
import '@xyflow/react/dist/style.css';
import { memo, useEffect } from 'react';
import { createRoot } from 'react-dom/client';
import { cells, edges, type Contender } from './graph.ts';

type CardNode = Node<{ name: string; text: string; status: string }>;

const look = {
  width: 200,
  padding: 12,
  border: '1px solid #ccc',
  borderRadius: 8,
  background: '#fff',
  font: '13px/20px system-ui',
};

const Card = memo(({ data }: NodeProps<CardNode>) => (
  <div style={look} data-status={data.status}>
    <Handle type="target" position={Position.Left} />
    <b>{data.name}</b> <span>{data.status}</span>
    <div>{data.text}</div>
    <Handle type="source" position={Position.Right} />
  </div>
));

const nodeTypes = { card: Card };
const firstNodes: CardNode[] = cells.map(({ id, name, position, previous }) => ({
  id,
  position,
  type: 'card',
  data: { name, text: `After ${previous}`, status: '' },
}));
const links = edges.map(({ from, to }) => ({ id: to, source: from, target: to }));

const contender = {
  open: async () => createRoot(document.getElementById('root')!).render(<Editor />),
  countDone: () => document.querySelectorAll('[data-status=done]').length,
} as Contender;

function Camera() {
  const { fitView } = useReactFlow();
  useEffect(() => {
    contender.zoomTo = (id) => void fitView({ nodes: [{ id }], maxZoom: 1 });
  }, [fitView]);
  return null;
}

function Editor() {
  const [nodes, setNodes, onNodesChange] = useNodesState(firstNodes);
  useEffect(() => {
    const toggled = (node: CardNode) => ({
      ...node,
      data: { ...node.data, status: node.data.status === 'running' ? 'done' : 'running' },
    });
    contender.toggle = (id) => setNodes((all) => all.map((node) => (node.id === id ? toggled(node) : node)));
  }, [setNodes]);
  // As large as the canvas beside Tabloom's sidebar.
  return (
    <div style={{ width: 1208, height: 856 }}>
      <ReactFlow nodes={nodes} edges={links} onNodesChange={onNodesChange} nodeTypes={nodeTypes} minZoom={0.02} fitView>
        <Camera />
      </ReactFlow>
    </div>
  );
}

Object.assign(window, { contender });
