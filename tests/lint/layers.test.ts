import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { objection } from './layers.js';

const from = (file, specifier) => objection(resolve(import.meta.dirname, '../../src', file), specifier);

test.each([
  ['app/main.tsx', '../features/chat/index.ts'],
  ['features/chat/a.tsx', '../trace/index.ts'],
  ['features/chat/a.tsx', './b.tsx'],
  ['workspace/a.ts', '../runtime/runs/request.ts'],
  ['workspace/a.ts', 'zustand/vanilla'],
  ['cli/a.ts', 'node:fs'],
])('%s may import %s', (file, specifier) => {
  expect(from(file, specifier)).toBeUndefined();
});

test.each([
  ['features/trace/a.tsx', '../chat/index.ts', 'chat is not below trace'],
  ['features/chat/a.tsx', '../trace/spans.ts', 'through its index.ts'],
  ['features/chat/a.tsx', '../unlisted/index.ts', 'a place among the features'],
  ['workspace/a.ts', '../features/trace/index.ts', 'features is not below workspace'],
  ['workspace/a.ts', '../ui/badge.tsx', 'without React'],
  ['runtime/a.ts', '../storage/runs.ts', 'storage is not below runtime'],
  ['runtime/a.ts', 'react', 'may import react'],
  ['runtime/a.ts', 'node:fs', 'may import node:fs'],
  ['features/chat/a.tsx', 'idb', 'may import idb'],
  ['cli/a.ts', '../app/main.tsx', 'app is not below cli'],
])('%s may not import %s', (file, specifier, reason) => {
  expect(from(file, specifier)).toContain(reason);
});
