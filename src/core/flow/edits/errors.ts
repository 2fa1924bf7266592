import { defineErrors } from '../../failure.ts';

export const errors = defineErrors('edit', {
  cycle: [
    'Connecting "{from}" to "{to}" would make a cycle, because "{to}" already leads to "{from}". To repeat work, use a Loop or an Agent.',
    '“{to}”已经通向“{from}”，再从“{from}”连到“{to}”会形成环。需要重复执行时，请使用循环或智能体。',
  ],
  toItself: ['A node cannot be connected to itself: that would be a cycle.', '节点不能连接到自身，否则会形成环。'],
  fromEnding: [
    '"{node}" ends the flow, so nothing follows it. Connect from the step before it.',
    '“{node}”是工作流的终点，后面不能再接节点。请从它的前一步连出。',
  ],
  intoTrigger: ['"{node}" starts the flow, so nothing can lead to it.', '“{node}”是工作流的起点，不能有连线指向它。'],
  notStep: ['"{node}" does not run as a step, so it cannot be connected.', '“{node}”不能作为步骤运行，因此不能连线。'],
  connected: ['"{from}" is already connected to "{to}".', '“{from}”已经连接到“{to}”。'],
  callCycle: [
    '"{caller}" cannot use "{node}", because they would call each other in a cycle.',
    '“{caller}”不能使用“{node}”，否则它们会循环调用。',
  ],
  runsAfter: [
    '"{node}" runs after "{caller}", so it cannot run inside it too. Delete its edges first, or add a new node.',
    '“{node}”在“{caller}”之后运行，因此不能同时在其内部运行。请先删除它的连线，或添加一个新节点。',
  ],
  full: [
    'A flow holds at most {limit} nodes. Move some into a subflow.',
    '一个工作流最多包含 {limit} 个节点。请把一部分移到子工作流中。',
  ],
  extractNothing: [
    'Select at least one step. Triggers, outputs and answers stay where they are.',
    '请至少选择一个步骤。触发器、输出和回答会留在原处。',
  ],
  extractApart: [
    '"{first}" and "{second}" are not in the same group. Select nodes that stand side by side.',
    '“{first}”和“{second}”不在同一个分组中。请选择同一层的节点。',
  ],
  extractMember: [
    '"{node}" is in a group. Extract the whole group, or drag the node out of it first.',
    '“{node}”在分组中。请提取整个分组，或先把它拖出分组。',
  ],
  extractGap: ['"{node}" runs between the selected nodes. Select it too.', '“{node}”位于所选节点之间，请把它也选上。'],
  extractBranch: [
    'Whether "{node}" runs depends on a path that would cross the edge of the selection. Select the whole branching, from where it splits to where it joins, or only one branch.',
    '“{node}”是否运行取决于一条将跨越所选范围边界的路径。请选中从分叉到汇合的完整分支结构，或只选其中一个分支。',
  ],
  extractShared: [
    '"{caller}" uses "{node}", and only one of them is selected. Select both or neither.',
    '“{caller}”使用了“{node}”，但只选中了其中一个。请同时选中或都不选。',
  ],
  extractJoin: [
    '"{node}" reads its incoming edges, which would change. Select it together with the nodes that lead to it.',
    '“{node}”读取的是指向它的连线，而这些连线会改变。请把它和它的上游节点一起选中。',
  ],
});
