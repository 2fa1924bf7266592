import { unpackLink } from '../../adapters/flow-file/link.ts';
import { onDemand } from '../../core/cached.ts';
import { FlowError } from '../../core/failure.ts';
import { unpackFiles } from '../../core/files/carry.ts';
import { idOf } from '../../core/files/keep.ts';
import { Plan } from '../../core/flow/plan.ts';
import { restoreFile } from '../../core/flow/restore.ts';
import { tryParseJson } from '../../core/json.ts';
import { FailureNotice } from '../../features/runs/index.ts';
import { ModelButton } from '../../features/settings/index.ts';
import { kinds } from '../../nodes/kinds.ts';
import { describeApp } from '../../runtime/app.ts';
import { AppStore } from '../../storage/apps.ts';
import type { Backend } from '../backend.ts';
import { errors } from '../errors.ts';
import { isFramed } from '../frame.ts';
import { linkBackend } from './link-backend.ts';

/** The app in this page's address, run in this browser. */
export async function openLink(): Promise<Backend> {
  const packed = new URLSearchParams(location.hash.slice(1)).get('app');
  if (!packed) throw new FlowError(errors.noLink());
  if (isFramed) throw new FlowError(errors.framed());
  const file = restoreFile(tryParseJson(await (await unpackLink(packed)).text()));
  // By its content: a flow's own id is its author's choice, and could name another app's conversations and trust.
  const id = await idOf(new Blob([packed]));
  const app = { ...describeApp(new Plan(file.flows[0], kinds)), id };
  const store = new AppStore(id);
  await store.run('').catch(() => {
    throw new FlowError(errors.noStorage());
  });
  await unpackFiles(store.files, file.files);
  const runner = onDemand(async () => (await import('./runner.ts')).createRunner(file, app, store));
  return { ...linkBackend(store, runner), app, Tools: ModelButton, FailureNotice };
}
