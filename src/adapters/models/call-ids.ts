import type { Message } from '../../core/agent/message.ts';

/** Keeps tool call ids unique within a conversation. The ids it makes are nine alphanumerics, which every provider takes. */
export class CallIds {
  private readonly taken = new Set<string>();
  private count = 0;

  constructor(history: readonly Message[] = []) {
    for (const message of history) {
      if (message.role === 'assistant') for (const call of message.calls ?? []) this.taken.add(call.id);
    }
  }

  /** The wanted id, or a new one if that is empty or taken. */
  claim(wanted: string): string {
    let id = wanted;
    while (!id || this.taken.has(id)) id = `call${(++this.count).toString(36).padStart(5, '0')}`;
    this.taken.add(id);
    return id;
  }
}
