/** What a user does to a large flow, through the functions that the page's commands call. Each checks its result. */
import { renameNode } from '../../../src/core/flow/edits/rename-parts.ts';
import { restoreFlow } from '../../../src/core/flow/restore.ts';
import { deleteNodes, tidy } from '../../../src/features/canvas/edits/actions.ts';
import { fragmentOf, insertFragment } from '../../../src/features/canvas/edits/fragment.ts';
import { currentProgram } from '../../../src/workspace/analysis.ts';
import { currentFlow, undo } from '../../../src/workspace/document.ts';
import { select } from '../../../src/workspace/view.ts';
import { commitFlow } from '../../../src/workspace/commit.ts';
import { createFlow, openFlow } from '../../../src/workspace/library/navigation.ts';
import { kinds } from '../../../src/nodes/kinds.ts';
import { chainOf, prompt } from '../../support/flows.ts';

export type Edits = Record<string, () => boolean | Promise<boolean>>;

/** In order. The flow is a chain whose every node quotes the first by name. */
export async function prepareEdits(size: number): Promise<Edits> {
  const nodes = Array.from({ length: size }, (_, n) =>
    prompt(`n${n}`, n ? "{{$('n0').text}}" : 'First', {
      position: { x: (n % 100) * 300, y: Math.floor(n / 100) * 200 },
    }),
  );
  const { id } = await createFlow(restoreFlow(chainOf(nodes, { id: `chain${size}` })), { open: false });
  const last = () => currentFlow().nodes.at(-1)!;
  const count = () => currentFlow().nodes.length;
  let copied = currentFlow();
  return {
    async Opening() {
      await openFlow(id);
      return count() === size;
    },
    'Laying out'() {
      const before = last();
      tidy();
      return last().position!.x !== before.position!.x;
    },
    'Renaming a node that all others quote'() {
      commitFlow(renameNode(currentProgram(), kinds, 'n0', 'Start'), 'name');
      return last().config.template === "{{$('Start').text}}";
    },
    'Undoing that'() {
      undo();
      return last().config.template === "{{$('n0').text}}";
    },
    'Cutting all'() {
      const ids = currentFlow().nodes.map((node) => node.id);
      select(ids);
      copied = fragmentOf(ids);
      deleteNodes(ids);
      return count() === 0;
    },
    'Pasting all'() {
      insertFragment(restoreFlow(JSON.parse(JSON.stringify(copied))));
      return count() === size;
    },
  };
}
