/** `npm run bench` runs every suite, and `npm run bench -- NAME...` some. A suite is a folder here with a rows.ts. */
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import type { Row } from './row.ts';

const all = readdirSync(import.meta.dirname).filter((name) => existsSync(`${import.meta.dirname}/${name}/rows.ts`));
const suites = process.argv.length > 2 ? process.argv.slice(2) : all;

const figure = (value: number) => value.toLocaleString('en', { maximumSignificantDigits: 3 });

function cells({ work, unit = 'ms', tabloom, peers = {}, floors = {}, target }: Row): string[] {
  const others = Object.entries({ ...peers, ...floors }).map(([name, value]) => `${name} ${figure(value)}`);
  const ratio = Math.min(...Object.values(peers)) / tabloom;
  const goal = typeof target === 'number' ? { text: `${figure(target)}×`, met: ratio >= target } : target;
  const verdict = goal ? `${goal.text}: ${goal.met ? 'met' : '**missed**'}` : '';
  return [
    work,
    `${figure(tabloom)} ${unit}`,
    others.join(', '),
    Number.isFinite(ratio) ? `${figure(ratio)}×` : '',
    verdict,
  ];
}

if (suites.length > 1) {
  // A process each, so that one suite's heap and compiled code do not weigh on the next.
  for (const suite of suites) {
    const { status } = spawnSync(process.execPath, [...process.execArgv, import.meta.filename, suite], {
      stdio: 'inherit',
    });
    if (status !== 0) process.exitCode = 1;
  }
} else {
  if (!all.includes(suites[0])) throw new Error(`The suites are: ${all.join(', ')}.`);
  const rows: Row[] = await (await import(`./${suites[0]}/rows.ts`)).rows();
  const table = [['Work', 'Tabloom', 'Others', 'Ratio', 'Target'], Array(5).fill('---'), ...rows.map(cells)];
  console.log(`\n### ${suites[0]}\n\n${table.map((line) => `| ${line.join(' | ')} |`).join('\n')}`);
}
