import type { CodeResponse, Host } from '../../core/engine/host.ts';
import { fatalError, findCause, type Failure } from '../../core/failure.ts';
import { firstDifference } from './difference.ts';
import { isSettled, type Entry } from './entry.ts';
import { effectNames, errors } from './errors.ts';
import type { Playback } from './recorder.ts';
import { askedBy, Tape, type Clean } from './tape.ts';

/** How long a request that the recorded run cancelled waits to be cancelled again. */
const patienceMs = 2000;

/** Answers everything from a recording, and fails the run at the first request that is not in it. Only code runs. */
export function replaying(
  entries: readonly Entry[],
  { sleep }: Host,
  clean?: Clean,
  standing?: ReadonlySet<string>,
): Playback {
  const tape = new Tape(entries, clean);
  return {
    unused: () => [...tape.remaining()],
    around: (real) => ({ ...real, sleep: (_ms, signal) => sleep(0, signal) }),
    async answer(call, { signal }) {
      if (call.effect === 'code') return scriptFailure(tape, call);
      const stands = standing?.has(call.span) ? tape.matchMessages(call) : undefined;
      const entry = tape.take(stands ?? tape.match(call) ?? tape.matchRedacted(call));
      if (entry && (isSettled(entry) || entry.waiting)) return entry;
      const where = { effect: effectNames[call.effect](), span: call.span };
      if (entry) {
        await sleep(patienceMs, signal);
        throw fatalError(errors.unanswered(where));
      }
      const nearest = tape.at(call);
      if (!nearest) throw fatalError(errors.absent(where));
      throw fatalError(errors.differs({ ...where, ...firstDifference(askedBy(nearest), askedBy(tape.stored(call))) }));
    },
  };
}

/** A script runs again with its recorded clock and chance, unless it failed and is unchanged: it may have run out of time. */
function scriptFailure(tape: Tape, call: Entry): Entry | undefined {
  const entry = tape.take(tape.match(call) ?? tape.at(call));
  const entropy = (entry?.response as CodeResponse | undefined)?.entropy ?? entry?.request.entropy;
  const unchanged = entry && !entry.response && entry.error && new Tape([entry]).match(call);
  if (unchanged && entry.request.timeoutMs === call.request.timeoutMs) return entry;
  if (entropy) call.request = { ...call.request, entropy };
  return undefined;
}

export function isMismatch(failure: Failure): boolean {
  return ['differs', 'absent', 'unanswered'].some((key) => findCause(failure, `recording.${key}`));
}
