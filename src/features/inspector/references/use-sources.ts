import { useStore } from 'zustand';
import type { Path } from '../../../core/json.ts';
import { settingsStore } from '../../../workspace/settings/store.ts';
import { useRunValue, useShownRun } from '../../runs/index.ts';
import { useInspected } from '../inspected.ts';
import { Sources } from './sources.ts';

/** Renders again when a run ends, but not for its tokens. */
export function useSources(at: Path): Sources {
  const { program, planNode } = useInspected();
  const run = useShownRun();
  useRunValue(run, ({ result }) => result);
  const credentials = useStore(settingsStore, (settings) => settings.credentials).map(({ name }) => name);
  return new Sources(program, planNode, at, run?.trace, credentials);
}
