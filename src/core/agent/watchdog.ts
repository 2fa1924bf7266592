import { canonical, tryParseJson } from '../json.ts';
import type { ToolCall } from './message.ts';

/** Notices a model that goes round in circles. A call whose result changes, such as a poll, is not a repeat. */
export class RepeatWatch {
  private calls = '';
  private results = '';
  private streak = 0;

  /** Whether these calls would be a third identical round after two identical results. */
  isStuck(calls: readonly ToolCall[]): boolean {
    return this.streak >= 2 && fingerprints(calls).sort().join() === this.calls;
  }

  record(calls: readonly ToolCall[], results: readonly string[]): void {
    const prints = fingerprints(calls);
    const round = JSON.stringify(prints.map((print, index) => print + results[index]).sort());
    this.streak = round === this.results ? this.streak + 1 : 1;
    this.results = round;
    this.calls = prints.sort().join();
  }
}

function fingerprints(calls: readonly ToolCall[]): string[] {
  return calls.map((call) => canonical([call.name, tryParseJson(call.arguments) ?? call.arguments]));
}
