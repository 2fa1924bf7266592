// Reads a script's source for what QuickJS does not tell. Every rewrite keeps the code on its lines.
import { parser } from '@lezer/javascript';
import { looseName } from './bridged.ts';

type SyntaxNode = ReturnType<typeof parser.parse>['topNode'];

const functions = /^(FunctionDeclaration|FunctionExpression|ArrowFunction|MethodDeclaration|Property)$/;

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

function nodesOf(code: string, pattern: RegExp): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  parser.parse(code).iterate({
    enter({ name, node }) {
      if (pattern.test(name)) found.push(node);
    },
  });
  return found;
}

function insertAt(code: string, places: number[], text: string): string {
  return [0, ...places].map((from, index) => code.slice(from, places[index])).join(text);
}

function isInFunction({ parent }: SyntaxNode): boolean {
  return parent !== null && (functions.test(parent.name) || isInFunction(parent));
}

function givesValue(statement: SyntaxNode): boolean {
  return statement.getChild('Expression') !== null;
}

/** Hands the sandbox the value of each call that stands alone, since it may be a promise that nothing awaits. */
export function markLooseCalls(code: string): string {
  const found = nodesOf(code, /^(⚠|ExpressionStatement)$/);
  // Where the parser has lost its way, a mark could land anywhere.
  if (found.some(({ type }) => type.isError)) return code;
  const calls = found.filter(({ firstChild }) => firstChild && /^(Call|New)Expression$/.test(firstChild.name));
  const places = calls.map(({ from }) => from);
  return insertAt(code, places, ` ${looseName}().value=`);
}

/** The code with `return null` for each bare `return` of its own. */
export function spellOutNulls(code: string): string {
  const bare = nodesOf(code, /^ReturnStatement$/)
    .filter((found) => !givesValue(found) && !isInFunction(found))
    // A value on the line below a `return` is not returned, though it was meant to be.
    .filter(({ nextSibling }) => !/^(ExpressionStatement|Block)$/.test(nextSibling?.name ?? ''));
  const places = bare.map(({ from }) => from + 'return'.length);
  return insertAt(code, places, ' null');
}

/** For code that ran to its end: whether it worked out a result that it never returns, rather than check, log or wait. */
export function forgetsReturn(code: string): boolean {
  const found = nodesOf(code, /Statement$|Declaration$|^await$/);
  const returns = found.filter(({ name }) => name === 'ReturnStatement');
  const last = found.findLast(({ parent }) => parent?.type.isTop);
  if (!last || !returns.every(isInFunction)) return false;
  const acts = found.some(
    ({ name, from }) => name === 'ThrowStatement' || name === 'await' || code.startsWith('console.', from),
  );
  return !acts || last.name.endsWith('Declaration') || returns.some(givesValue);
}
