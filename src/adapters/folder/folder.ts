/*
 * A folder of flows:
 *   NAME.tabloom.yaml               a draft
 *   NAME.tabloom/v1.tabloom.yaml    its published versions
 *   NAME.tabloom/…                  its recordings, cases and files, which the draft names
 */
import { FlowError, type Failure } from '../../core/failure.ts';
import { errors } from './errors.ts';

/** By path, a stamp that changes when the file does. */
export type Listing = Record<string, string>;
/** A file's text, why it cannot be read, or null if it is gone. */
export type Content = string | Failure | null;
/** Null stands for no file. */
export type FileChange = { path: string; was: string | null; text: string | null };

/** What the command and the browser's own access both offer. Each refuses a path that `assertInside` does. */
export interface Folder {
  id: string;
  name: string;
  /** The same object for as long as nothing has changed. */
  list(): Promise<Listing>;
  read(paths: string[]): Promise<Content[]>;
  /** In order, each file whole. False, with nothing written, if a file is no longer as it `was`. */
  write(changes: FileChange[]): Promise<boolean>;
}

export const schemaPath = 'tabloom.schema.json';

const name = String.raw`[^./\\:\p{Cc}][^/\\:\p{Cc}]*`;
const inside = new RegExp(String.raw`^${name}\.tabloom(?:\.yaml|/${name}\.(?:yaml|json))$`, 'u');

export const isInside = (path: string): boolean => path === schemaPath || inside.test(path);
export const isFlowPath = (path: string): boolean => path.endsWith('.tabloom.yaml');
export const isSideFolder = (entry: string): boolean => isInside(`${entry}/v1.tabloom.yaml`);
export const isAtTop = (path: string): boolean => !path.includes('/');
/** What the paths of one flow's files share. */
export const stemOf = (path: string): string => path.replace(/\.tabloom(?:\.yaml|\/.*)$/, '');

export function assertInside(path: string): void {
  if (!isInside(path)) throw new FlowError(errors.badPath({ path }));
}
