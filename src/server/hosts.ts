import { createNodeHost } from '../adapters/host/node-host.ts';
import { cached, onDemand } from '../core/cached.ts';
import type { Subject } from '../core/engine/events.ts';
import type { EffectContext, Host } from '../core/engine/host.ts';
import type { Trace } from '../core/engine/trace.ts';
import { waitForPerson } from '../core/engine/waiting.ts';
import type { FileStore } from '../core/files/file.ts';
import type { PlanNode } from '../core/flow/plan.ts';
import type { Program } from '../core/flow/program.ts';
import { resourcesOf } from '../core/flow/resources.ts';
import { toOrigin, type HandlerOptions } from './options.ts';

/** The origin in a node's URL, if its author wrote all of it, so that no value can change it. */
function writtenOrigin(planNode: PlanNode): string | undefined {
  const { url = '' } = resourcesOf(planNode);
  const [first, ...rest] = typeof url === 'string' ? [url] : url.tree.type === 'text' ? url.tree.parts : [];
  const text = typeof url !== 'string' && typeof url.constant === 'string' ? url.constant : first;
  if (typeof text !== 'string') return undefined;
  const [written] = /^https?:\/\/[^/?#\\]+(?=[/?#])/i.exec(text.trim() + (rest.length > 0 ? '' : '/')) ?? [];
  return written && URL.canParse(written) ? new URL(written).origin : undefined;
}

/** Gives each run its Host, in which a node reaches no private address but the one that its author wrote in it. */
export function servedHosts(program: Program, options: HandlerOptions, files: FileStore): (trace: Trace) => Host {
  const { allowPrivate = [], approve = 'wait' } = options;
  const plain = createNodeHost(program.file, { ...options, approve }, files);
  // Where the command would decline a call that is not listed, a server has an owner to ask.
  const host: Host = Array.isArray(approve)
    ? {
        ...plain,
        approve: (request, context) =>
          (approve.includes(request.tool) ? plain.approve : waitForPerson)(request, context),
      }
    : plain;
  if (allowPrivate.includes('*')) return () => host;

  const allowed = allowPrivate.map(toOrigin);
  const bySubject = new Map<string, Host>();
  function guardedFor({ flowId, nodeId = '' }: Partial<Subject> = {}): Host {
    return cached(bySubject, JSON.stringify([flowId, nodeId]), () => {
      const nodes = program
        .reachablePlans()
        .flatMap(({ flow, byId }) => (flow.id === flowId && byId.get(nodeId)) || []);
      // An agent lists the tools of its MCP servers itself.
      const written = nodes.flatMap((node) => [node, ...node.uses]).flatMap((node) => writtenOrigin(node) ?? []);
      const guarded = onDemand(async () =>
        (await import('./private-addresses.ts')).guardedFetch([...allowed, ...written]),
      );
      return createNodeHost(program.file, options, files, async (url, init) => (await guarded())(url, init));
    });
  }
  return ({ spans }) => {
    const at = ({ span }: EffectContext): Host => guardedFor(spans.get(span)?.subject);
    return {
      ...host,
      http: (request, context) => at(context).http(request, context),
      mcpTools: (request, context) => at(context).mcpTools(request, context),
      mcpCall: (request, context) => at(context).mcpCall(request, context),
    };
  };
}
