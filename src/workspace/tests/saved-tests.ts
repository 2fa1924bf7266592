import { sameJson, type JsonObject } from '../../core/json.ts';
import { withKeys, type FlowTest } from '../../runtime/tests/format.ts';
import { currentFlow, edit } from '../document.ts';

/** The place of a test among those of the open flow, or -1. */
export function indexOfTest(key: string): number {
  return withKeys(currentFlow().tests).findIndex((test) => test.key === key);
}

/** Puts a test in the place of the one with that key. Without a key, or if that test is gone, it is added. */
export function putTest(test: FlowTest, key?: string): void {
  const data = JSON.parse(JSON.stringify(test)) as JsonObject;
  const { tests = [] } = currentFlow();
  const index = key === undefined ? -1 : indexOfTest(key);
  setTests(index < 0 ? [...tests, data] : tests.with(index, data));
}

/** Returns a function that puts it back. */
export function removeTest(key: string): () => void {
  const { id, tests = [] } = currentFlow();
  const index = indexOfTest(key);
  const removed = tests[index];
  setTests(tests.filter((_other, at) => at !== index));
  return () => {
    const { id: openId, tests: others = [] } = currentFlow();
    // The flow's own Undo may have put it back already.
    if (openId === id && removed && !others.some((other) => sameJson(other, removed)))
      setTests(others.toSpliced(index, 0, removed));
  };
}

function setTests(tests: JsonObject[]): void {
  edit((flow) => {
    if (tests.length > 0) flow.tests = tests;
    else delete flow.tests;
  });
}
