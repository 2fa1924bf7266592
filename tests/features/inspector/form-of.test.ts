import { expect, test } from 'vitest';
import { Program } from '../../../src/core/flow/program.ts';
import { restoreFile } from '../../../src/core/flow/restore.ts';
import { formOf } from '../../../src/features/inspector/form-of.ts';
import { kinds } from '../../../src/nodes/kinds.ts';
import { fileOf, flowOf } from '../../support/flows.ts';

// With these, the controls that depend on another setting are on show.
const config = { method: 'POST', memory: true, subflowId: 'x' };

test.each([...kinds.values()])('every setting and input of $kind has a control', (kind) => {
  const { main, findPlan } = new Program(restoreFile(fileOf(flowOf([{ id: 'n', kind: kind.kind, config }]))), kinds);
  const [planNode] = main.nodes;
  const form = formOf(planNode, findPlan);
  const controls: any[] = [...form.main, ...form.advanced];
  const keys = controls.flatMap(({ type, key, nameKey, versionKey }) =>
    type === 'model' ? ['connection', 'model'] : [key, nameKey, versionKey],
  );
  const inputs = kind.inputs?.({ node: planNode.node, config: planNode.config, findPlan }) ?? [];
  // An HTTP node's `encoding` comes from an OpenAPI import or the flow file.
  const settings = Object.keys((kind.config as any).shape).filter((key) => `${kind.kind}.${key}` !== 'http.encoding');

  expect(controls).not.toEqual([]);
  expect(keys.filter(Boolean).sort((a, b) => a.localeCompare(b))).toEqual(settings.sort((a, b) => a.localeCompare(b)));
  expect(controls.filter(({ type }) => type === 'input').map(({ name }) => name)).toEqual(
    inputs.map(({ name }) => name),
  );
});
