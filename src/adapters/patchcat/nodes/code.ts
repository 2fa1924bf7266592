import { codeNode } from '../draft.ts';
import type { Converted, Step } from '../step.ts';
import { at } from '../view.ts';

const statement = /^(const|let|var|if|for|while|do|switch|try|throw|function|class|console)\b/;

/** A PatchCat script as the body of a Code node: strict, and returning a lone expression. */
export function toCode(script: string): string {
  const text = script.trim();
  if (!text) return 'return inputs;';
  const lone = text.replace(/;$/, '');
  if (/\breturn\b/.test(text) || statement.test(text)) return `'use strict';\n${text}`;
  if (!/[;\n]|\/\//.test(lone)) return `'use strict';\nreturn ${lone};`;
  return `${compile(lone, ['inputs', 'console'])}\nreturn run(inputs, console);`;
}

/** Defines `run`. Only a parser can tell an expression from statements, and the sandbox has one. */
export function compile(script: string, parameters: string[]): string {
  const make = (body: string): string =>
    `run = new AsyncFunction('${parameters.join(', ')}', "'use strict'; " + ${body});`;
  return `const script = ${JSON.stringify(script)};
const AsyncFunction = (async () => {}).constructor;
let run;
try {
  ${make('`return (${script}\\n)`')}
} catch {
  ${make('`${script}\\n;return null`')}
}`;
}

export function convertCode(step: Step): Converted {
  const script = step.text('script', 'code');
  const inputs = step.inputsFor(script);
  const { conversion, node } = step;
  if (!conversion.isUsed(node, 'stdout')) {
    // A node that others call also runs once by itself, without their values. A NaN that nobody reads must not fail it.
    const isIdle =
      step.stage && conversion.targets.has(node.id) && node.next.length === 0 && !conversion.isUsed(node, 'result');
    const code = isIdle
      ? `const result = await (async () => {\n${toCode(script)}\n})();\nreturn JSON.parse(JSON.stringify(result ?? null));`
      : toCode(script);
    return { body: codeNode(code, inputs), view: { fields: { result: at(), stdout: { value: '' } } } };
  }
  const code = `const lines = [];
const log = (...parts) => lines.push(parts.map((part) => (typeof part === 'object' ? JSON.stringify(part) : String(part))).join(' '));
const result = await (async (console) => {
${toCode(script)}
})({ log, error: log });
return { result: result ?? null, stdout: lines.join('\\n') };`;
  return { body: codeNode(code, inputs), view: { fields: { result: at('result'), stdout: at('stdout') } } };
}
