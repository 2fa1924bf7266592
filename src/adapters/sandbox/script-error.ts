import type { Entropy } from '../../core/engine/host.ts';
import { FlowError, type Failure } from '../../core/failure.ts';

/** A script's failure, with what it drew from the clock and from chance, so that it can fail the same way again. */
export class ScriptError extends FlowError {
  readonly entropy: Entropy | undefined;

  constructor(failure: Failure, entropy: Entropy | undefined) {
    super(failure);
    this.entropy = entropy;
  }
}
