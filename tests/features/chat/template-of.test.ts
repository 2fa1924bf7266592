import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { templates } from '../../../src/adapters/templates/catalogue.ts';
import { templateOf } from '../../../src/features/chat/template-of.ts';
import { agent, chainOf, input, output } from '../../support/flows.ts';

test.each(templates)('a renamed copy of $id keeps its sample messages', (template) => {
  const [flow] = JSON.parse(readFileSync(`public/templates/${template.id}.tabloom.json`, 'utf8')).flows;
  expect(templateOf({ ...flow, id: 'copy', name: 'Mine' })).toBe(template);
});

test('another flow gets none, whatever its name', () => {
  expect(
    templateOf({ ...chainOf([input(), agent([]), output({})]), name: templates[0].en.name } as any),
  ).toBeUndefined();
});
