import type { FlowFile } from '../../core/flow/types.ts';
import type { NewCredential } from '../secrets/new-credential.ts';

/** The secrets that another product's file held. They stay beside the converted file, which names them as credentials. */
export const carriedSecrets = new WeakMap<FlowFile, NewCredential[]>();
