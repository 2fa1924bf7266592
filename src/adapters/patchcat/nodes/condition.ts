import { toText, type Json, type JsonObject, listOf, objectOf } from '../../../core/json.ts';
import { writeReference } from '../../api-import/literal.ts';
import type { Conversion } from '../conversion.ts';
import { errors } from '../errors.ts';
import { literal, referencesIn } from '../references.ts';
import { asText, type SourceNode } from '../source.ts';
import type { Converted, Step } from '../step.ts';
import { accessors, at, toScript } from '../view.ts';
import { compile } from './code.ts';

type Branch = { port: string; rules?: JsonObject[]; code?: string };

const defaultHandle = ({ config }: SourceNode): string => asText(config.defaultBranch) || 'else';

/** The default handle becomes `else`, unless its name is read as a value. */
export function portOf(conversion: Conversion, node: SourceNode, handle: string): string {
  const isRead =
    conversion.isUsed(node, 'activeBranch') ||
    conversion.isUsed(node, 'output') ||
    node.next.some(({ type }) => type === 'aggregator');
  if (handle === defaultHandle(node) && (!isRead || handle === 'else')) return 'else';
  return /^(else|error|\s*)_*$/.test(handle) ? `${handle}_` : handle;
}

export function convertCondition(step: Step): Converted {
  const { node, conversion } = step;
  const { config } = node;
  const port = (handle: string): string => portOf(conversion, node, handle);
  const inputs: JsonObject = {};
  if (config.cases) step.note(errors.ignored({ setting: 'cases' }));
  const branches: Branch[] =
    config.mode === 'expression'
      ? [{ port: port(step.text('expressionTargetHandle') || 'if_true'), code: expressionCode(step, inputs) }]
      : listOf(config.conditions)
          .map(objectOf)
          .map((rule, index) => ({
            port: port(asText(rule.targetHandle) || 'if_true'),
            ...ruleTest(step, rule, inputs, `value${index + 1}`),
          }));
  const otherwise = port(defaultHandle(node));
  if (otherwise !== 'else') branches.push({ port: otherwise, code: 'return true;' });

  const ports = new Set([...branches.map((branch) => branch.port), 'else']);
  const edges = !step.stage ? [] : [...new Set(node.next)].flatMap(({ incoming }) => incoming);
  for (const { from, handle } of edges) {
    if (from !== node || handle === undefined || ports.has(port(handle))) continue;
    step.note(errors.deadBranch({ branch: handle }));
    ports.add(port(handle));
    branches.push({ port: port(handle), code: 'return false;' });
  }
  const renamed = [...ports].some((name) => /^(else|error)_+$/.test(name));
  const activeBranch = renamed ? { script: "output.port.replace(/^((?:else|error)_*)_$/, '$1')" } : at('port');
  const view = { fields: { activeBranch, output: { fields: { activeBranch } } } };
  return { body: { kind: 'condition', inputs, config: { branches } }, view, ports: [...ports] };
}

const plainOperators = new Map([
  ['equals', 'equals'],
  ['not_equals', 'notEquals'],
  ['contains', 'contains'],
  ['not_contains', 'notContains'],
]);

/** An ordinary rule where it gives PatchCat's answer for every value; otherwise code, as Tabloom's rules are stricter. */
function ruleTest(step: Step, rule: JsonObject, inputs: JsonObject, name: string): Omit<Branch, 'port'> {
  const operator = asText(rule.operator);
  const value = toText(rule.value);
  const variable = asText(rule.variable).trim();
  const [reference] = referencesIn(variable);
  const input = variable
    ? step.find([variable])
    : [...step.scope.given, ...Object.keys(step.node.inputs), ...step.scope.offered][0];
  const left: Json = reference ? step.resolve(variable) : input === undefined ? '' : step.input(input);
  if (referencesIn(value).length > 0) step.note(errors.unresolved({ setting: 'value' }));

  const op = plainOperators.get(operator);
  const isText = /^(promptText|response)$/.test(reference?.path.join('.') ?? '');
  const same = operator.endsWith('equals') ? /^\p{L}/u.test(value) : isText && value === value.trim();
  // A rule with a blank side would count as unfinished.
  if (op && same && toText(left).trim() && value) return { rules: [{ left, op, right: literal(value) }] };

  const test = testOf(operator, value);
  if (!test) step.note(errors.deadRule({ rule: `${variable} ${operator} ${value}`.slice(0, 120) }));
  inputs[name] = left;
  const text = `const value = inputs.${name} ?? '';\nconst text = typeof value === 'object' ? JSON.stringify(value) : String(value);`;
  return { code: test ? `${text}\nreturn ${test};` : 'return false;' };
}

function testOf(operator: string, value: string): string | undefined {
  const quote = JSON.stringify;
  const not = /(^|_)not_/.test(operator) ? '!' : '';
  if (/^(not_)?equals$/.test(operator))
    return `text.trim().toLowerCase() ${not || '='}== ${quote(value.trim().toLowerCase())}`;
  if (/^(not_)?contains$/.test(operator)) return `${not}text.toLowerCase().includes(${quote(value.toLowerCase())})`;
  // PatchCat does not say how a list turns into text; an empty one is taken to be empty.
  if (/^is_(not_)?empty$/.test(operator))
    return `(Array.isArray(value) ? value.join() : text).trim() ${not || '='}== ''`;
  if (operator === 'greater_than') return `parseFloat(text) > ${Number.parseFloat(value)}`;
  if (operator === 'less_than') return `parseFloat(text) < ${Number.parseFloat(value)}`;
  if (operator === 'regex_match' && isUsablePattern(value))
    return `text.length <= 50000 && new RegExp(${quote(value)}, 'i').test(text)`;
  return undefined;
}

function isUsablePattern(pattern: string): boolean {
  // A repeated group that ends in a repeat, such as (a+)+, can backtrack without end.
  if (pattern.length > 250 || /(?<!\\)(?:[+*]|,\})\??\)+(?:[+*]|\{\d*,)/.test(pattern)) return false;
  try {
    return Boolean(new RegExp(pattern, 'i'));
  } catch {
    return false;
  }
}

/** `context` holds the outputs of the nodes that the expression names. */
function expressionCode(step: Step, inputs: JsonObject): string {
  const expression = step.text('expression').trim().replace(/;$/, '');
  Object.assign(inputs, step.inputsFor(expression));
  const { source, done, draft } = step.conversion;
  const words = /\bcontext\b/.test(expression) ? new Set(expression.match(/[\w-]+/g)) : [];
  const lines = [...words].flatMap((id) => {
    const target = source.byId.get(id);
    const known = target && target.depth < step.node.depth && done.get(target);
    if (!known || !step.stage) return [];
    draft.order(known.stage, step.stage, () => step.conversion.start());
    inputs[`$${id}`] = writeReference(known.stage.id, [], null);
    return `if ((output = inputs${accessors([`$${id}`])}) !== null) context[${JSON.stringify(id)}] = ${toScript(known.view)};\n`;
  });
  const context = `const context = {};\n${lines.length > 0 ? 'let output;\n' : ''}${lines.join('')}`;
  const test = `${compile(expression, ['inputs', 'context'])}\nreturn Boolean(await run(inputs, context));`;
  return `${context}try {\n${test.replace(/^/gm, '  ')}\n} catch {\n  return false;\n}`;
}
