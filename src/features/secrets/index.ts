export { credentialNamer, placesInFlow, replaceInFlow } from './file-places.ts';
export { t } from './messages.ts';
export { findPlaces, inRecord, keyOf, replacePlaces, type Place } from './places.ts';
export { askUser, reviewFile, reviewRecord, warnOfCopiedSecrets } from './review.ts';
export { reviewTest } from './saved-tests.ts';
export { SettingSecrets } from './setting-secrets.tsx';
