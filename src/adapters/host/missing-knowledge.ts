import { ProblemsError, type Program } from '../../core/flow/program.ts';
import { resourcesOf } from '../../core/flow/resources.ts';
import { errors } from './errors.ts';

/** Outside the page, a flow has no knowledge bases but those in its file. */
export function assertKnowledgeBundled(program: Program): void {
  const bundled = new Set(program.file.knowledge?.map(({ id }) => id));
  const problems = program.reachablePlans().flatMap(({ flow, nodes }) =>
    nodes.flatMap(({ node, active, kind, config }) => {
      const key = kind?.resources?.knowledgeBase;
      const { knowledgeBase: id = '' } = resourcesOf({ kind, config });
      if (!active || !key || bundled.has(id)) return [];
      const failure = errors.noKnowledge({ node: node.name, id });
      return { failure, at: ['config', key], flowId: flow.id, nodeId: node.id };
    }),
  );
  if (problems.length > 0) throw new ProblemsError(problems);
}
