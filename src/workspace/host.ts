import type { Host } from '../core/engine/host.ts';
import type { Program } from '../core/flow/program.ts';
import type { Field, FlowFile } from '../core/flow/types.ts';
import type { JsonObject } from '../core/json.ts';
import type { GuardOptions } from '../runtime/recording/guard.ts';

export interface InputsQuestion {
  flowName: string;
  fields: readonly Field[];
  remembered: JsonObject;
  /** It is a subflow, run without a caller. */
  alone: boolean;
}

/** What a run needs from the page. It involves dialogs, which the workspace cannot draw, so app/ hands it down. */
interface RunServices {
  /** It asks its questions at once, in a dialog. `waitingHost` leaves them for later. */
  pageHost(file: FlowFile): Promise<Host>;
  /** Before a flow from outside first runs, shows what it can reach. False if the user backs out. */
  confirmTrust(program: Program): Promise<boolean>;
  /** Makes the function that asks, for one run, batch or round of tests, before a change is sent again. */
  askBeforeRepeat(onCancel?: () => void): GuardOptions['ask'];
  /** Undefined if the user backs out. */
  askForInputs(question: InputsQuestion): Promise<JsonObject | undefined>;
  /** Opens the form of a run that has come to wait outside the chat. */
  showWaiting(id: string): void;
}

let services: RunServices;

export function provideRunServices(given: RunServices): void {
  services = given;
}

export const pageHost: RunServices['pageHost'] = (file) => services.pageHost(file);
export const confirmTrust: RunServices['confirmTrust'] = (program) => services.confirmTrust(program);
export const askBeforeRepeat: RunServices['askBeforeRepeat'] = (onCancel) => services.askBeforeRepeat(onCancel);
export const askForInputs: RunServices['askForInputs'] = (question) => services.askForInputs(question);
export const showWaiting: RunServices['showWaiting'] = (id) => services.showWaiting(id);
