import { toFailure, type Failure } from '../../core/failure.ts';
import { sameJson, type JsonObject } from '../../core/json.ts';
import { readTest, type FlowTest } from '../../runtime/tests/format.ts';
import { currentFlow, edit } from '../document.ts';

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

/** A save in another tab replaces every object of the flow, so a test is also known by its id. */
export function indexOfTest(data: JsonObject): number {
  const { tests = [] } = currentFlow();
  if (tests.includes(data)) return tests.indexOf(data);
  return tests.findIndex((other) => (data.id === undefined ? sameJson(other, data) : other.id === data.id));
}

/** Puts a test in the place of another. Without one, or if that is gone, it is added to the open flow. */
export function putTest(test: FlowTest, replaced?: JsonObject): JsonObject {
  const data = JSON.parse(JSON.stringify(test)) as JsonObject;
  const { tests = [] } = currentFlow();
  const index = replaced ? indexOfTest(replaced) : -1;
  setTests(index < 0 ? [...tests, data] : tests.with(index, data));
  return data;
}

/** Returns a function that puts it back. */
export function removeTest(data: JsonObject): () => void {
  const { id, tests = [] } = currentFlow();
  const index = indexOfTest(data);
  setTests(tests.filter((_other, at) => at !== index));
  return () => {
    const { id: openId, tests: others = [] } = currentFlow();
    if (openId === id && index >= 0 && !others.includes(data)) setTests(others.toSpliced(index, 0, data));
  };
}

function setTests(tests: JsonObject[]): void {
  edit((flow) => {
    if (tests.length > 0) flow.tests = tests;
    else delete flow.tests;
  });
}
