import { readTest, type FlowTest } from '../../adapters/flow-tests/format.ts';
import { toFailure, type Failure } from '../../core/failure.ts';
import type { JsonObject } from '../../core/json.ts';
import { currentFlow, edit } from '../editor/document.ts';
import { withoutSecrets } from '../settings/without-secrets.ts';

/** One of a flow's tests. `data` is the object in the flow, which stays the same until the test is edited. */
export type SavedTest = { data: JsonObject } & (
  { test: FlowTest; fault?: undefined } | { test?: undefined; fault: Failure }
);

export function readTests(tests: readonly JsonObject[] = []): SavedTest[] {
  return tests.map((data, index) => {
    try {
      return { data, test: readTest(data, index) };
    } catch (error) {
      return { data, fault: toFailure(error) };
    }
  });
}

/** Adds a test to the open flow, or puts it in the place of another. */
export function putTest(test: FlowTest, replaced?: JsonObject): JsonObject {
  const data = JSON.parse(JSON.stringify(withoutSecrets(test))) as JsonObject;
  const { tests = [] } = currentFlow();
  setTests(replaced ? tests.map((other) => (other === replaced ? data : other)) : [...tests, data]);
  return data;
}

/** Returns a function that puts it back. */
export function removeTest(data: JsonObject): () => void {
  const { id, tests = [] } = currentFlow();
  setTests(tests.filter((other) => other !== data));
  return () => {
    const { id: openId, tests: others = [] } = currentFlow();
    if (openId === id && !others.includes(data)) setTests(others.toSpliced(tests.indexOf(data), 0, data));
  };
}

function setTests(tests: JsonObject[]): void {
  edit((flow) => {
    if (tests.length > 0) flow.tests = tests;
    else delete flow.tests;
  });
}
