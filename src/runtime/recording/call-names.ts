import type { RunEvent } from '../../core/engine/events.ts';
import type { ApprovalRequest } from '../../core/engine/host.ts';
import { lineage } from './entry.ts';

/** What a stub or a permission may call the spans of a run. A span's key would not name the body of a loop. */
export class CallNames {
  private readonly bySpan = new Map<string, string[]>();

  /** Give it each event of the run. */
  note(event: RunEvent): void {
    if (event.type === 'start') {
      const { role, name, nodeId } = event.subject;
      if (nodeId !== undefined) this.bySpan.set(event.span, role === 'tool' ? [name, nodeId] : [nodeId]);
    }
    // A step or a loop's body that needs approval asks under its tool's name.
    if (event.type === 'request' && event.effect === 'approve')
      this.bySpan.set(event.span, [(event.request as ApprovalRequest).tool, ...this.of(event.span)]);
  }

  /** The tool's name, if it has one, then the node's id. */
  of(span: string): string[] {
    return this.bySpan.get(span) ?? [];
  }

  /** Whether one of `names` is the span's own, or that of a node or tool around it. */
  covers(names: readonly string[], span: string): boolean {
    return lineage(span).some((key) => this.of(key).some((name) => names.includes(name)));
  }
}
