import { Plan } from '../../../core/flow/plan.ts';
import type { Flow } from '../../../core/flow/types.ts';
import { sameJson } from '../../../core/json.ts';
import { kinds } from '../../../nodes/kinds.ts';
import { isPublished, type FlowRecord } from '../../../storage/flows.ts';
import { t } from './messages.ts';

export interface Caller {
  id: string;
  name: string;
  /** Its published versions that make the call, and undefined for its draft. */
  from: (number | undefined)[];
}

/** The other flows that can come to call this one. With `latestOnly`, those that pin a version are left out. */
export function callersOf(id: string, records: FlowRecord[], latestOnly = false): Caller[] {
  const present = records.filter(({ trashedAt }) => !trashedAt);
  const allCalls = present.flatMap((record) => [record, ...record.versions].flatMap(({ calls }) => calls));
  const pinned = new Set(allCalls.map((call) => `${call.version} ${call.id}`));
  return present.flatMap((record) => {
    const callable = record.versions.filter(
      (entry) =>
        isPublished(record) && (entry === record.versions.at(-1) || pinned.has(`${entry.version} ${record.id}`)),
    );
    const from = [{ version: undefined, calls: record.calls }, ...callable]
      .filter(({ calls }) => calls.some((call) => call.id === id && !(latestOnly && call.version)))
      .map(({ version }) => version);
    return from.length > 0 && record.id !== id ? [{ id: record.id, name: record.name, from }] : [];
  });
}

/** What a caller would notice if `after` took the place of `before`. */
export function contractChanges(before: Flow, after: Flow): string[] {
  const [was, now] = [new Plan(before, kinds), new Plan(after, kinds)];
  const differing = (of: (plan: Plan) => [string, object][]): string => {
    const [a, b] = [new Map(of(was)), new Map(of(now))];
    const names = [...new Set([...a.keys(), ...b.keys()])];
    return names.filter((name) => !sameJson(a.get(name), b.get(name), ['description'])).join(', ');
  };
  const fields = differing((plan) =>
    plan.fields.map((field) => [field.name, { ...field, required: !!field.required }]),
  );
  const outputs = differing((plan) =>
    plan.endingNodes.flatMap(({ inputs }) => inputs.map(([name]): [string, object] => [name, {}])),
  );
  return [
    was.startedBy !== now.startedBy && t('triggerChanged'),
    fields && t('fieldsChanged', { names: fields }),
    outputs && t('outputsChanged', { names: outputs }),
  ].filter((line): line is string => !!line);
}
