import { parser } from '@lezer/javascript';

/** Where a name is written to, or may be undeclared, so that brackets around it would change its meaning. */
const bareNameParents = /^(UnaryExpression|PostfixExpression|ForInSpec|ForOfSpec|PatternProperty|ArrayPattern)$/;

/** The same code on the same lines, with operations that do nothing but make QuickJS note their position. */
export function markPositions(code: string): string {
  let marked = '';
  let copied = 0;
  let statementStart = -1;
  function replace(from: number, to: number, text: string): void {
    marked += code.slice(copied, from) + text;
    copied = to;
  }
  parser.parse(code).iterate({
    enter({ name, type, from, to, node }) {
      const parent = node.parent?.name ?? '';
      // Such a statement has a position already, and a bracket at its start would join it to the line above.
      if (name === 'ExpressionStatement') statementStart = from;
      else if (type.is('Statement') && /^(Script|Block)$/.test(parent)) replace(from, from, ';0;');
      else if (name === 'VariableName' && from !== statementStart && !bareNameParents.test(parent)) {
        const assigned = parent === 'AssignmentExpression' && !node.prevSibling;
        if (!assigned) replace(from, to, `(0|0,${code.slice(from, to)})`);
      }
    },
  });
  return marked + code.slice(copied);
}
