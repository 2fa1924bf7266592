import type { NewCredential } from '../../adapters/secrets/new-credential.ts';
import { fileOf } from '../../workspace/folder/files-of.ts';
import { settleSecrets } from '../../workspace/folder/settle.ts';
import type { Suspicion } from '../../workspace/folder/sync.ts';
import { storeFoundSecret } from '../../workspace/settings/save.ts';
import { currentSettings } from '../../workspace/settings/store.ts';
import { askUser, credentialNamer, placesInFlow, reviewFile, type Place } from '../secrets/index.ts';

/**
 * Asks as Export does. A flow and its file are one, so what is replaced is replaced in the flow too, and a secret that
 * becomes a credential is stored as one.
 */
export async function reviewSecrets(suspicion: Suspicion, choose = askUser): Promise<void> {
  const { mine, values } = suspicion;
  const file = fileOf(mine.draft);
  file.flows.push(...mine.versions);
  await currentSettings();
  const wanted = new Map<string, NewCredential>();
  const nameCredential = credentialNamer(file.flows);
  const noteCredential = (credential: NewCredential): string => {
    const name = nameCredential(credential);
    wanted.set(name, credential);
    return name;
  };
  for (const flow of file.flows) placesInFlow(flow, noteCredential);

  let [asked, replaced]: [Place[], Place[]] = [[], []];
  const reviewed = await reviewFile(file, 'folder', async (places, purpose) => {
    asked = places.filter(({ value }) => values.has(value));
    const chosen = await choose(asked, purpose);
    replaced = chosen ?? [];
    return chosen;
  });
  if (!reviewed) return;
  for (const [name, secret] of wanted) {
    if (replaced.some(({ replacement }) => replacement === name))
      await storeFoundSecret({ ...secret, credential: { ...secret.credential, name } });
  }
  const [draft, ...versions] = reviewed.flows;
  const kept = asked.filter((place) => !replaced.includes(place)).map(({ value }) => value);
  await settleSecrets(suspicion, replaced.length > 0 ? { ...mine, draft, versions } : undefined, kept);
}
