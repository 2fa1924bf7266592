import { cached } from '../../core/cached.ts';
import { FlowError } from '../../core/failure.ts';
import { namer } from '../../core/flow/edits/names.ts';
import type { Edge, FlowNode, Position } from '../../core/flow/types.ts';
import type { JsonObject } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { errors } from './errors.ts';

/** What a converter says about a node. Settings that are undefined are left out of the file. */
export type Body = Partial<Omit<FlowNode, 'id' | 'name' | 'config'>> & {
  kind: string;
  config?: Record<string, unknown>;
};

export const codeNode = (code: string, inputs: JsonObject = {}): Body => ({ kind: 'code', inputs, config: { code } });

export type Place = { id: string; name: string; position?: Position | undefined };

export type Link = { from: Stage; port?: string | undefined };

/** A node, or a short chain of them that ends in `id`, as other nodes see it. */
export type Stage = Place & {
  depth: number;
  links: Link[];
  /** It runs exactly when all of these hold. The key is a condition or an aggregator; the value, a port. */
  guards: ReadonlyMap<string, string>;
  /** A condition's ports. */
  ports?: string[];
};

const rowHeight = 130;

export function implies(a: Stage['guards'], b: Stage['guards']): boolean {
  return a === b || [...b].every(([id, port]) => a.get(id) === port);
}

/** The flow under construction: its nodes, and the edges that keep PatchCat's order and skipping. */
export class Draft {
  readonly nodes: (Body & Place)[] = [];
  readonly edges: Edge[] = [];
  readonly newId = namer(['inputs', 'caller', 'credentials', 'row', '__proto__'], '_');
  readonly newName = namer([], ' ');
  readonly #cells = new Set<string>();
  readonly #derived = new Map<string, Stage>();
  readonly #downstream = new Map<Stage, Set<Stage>>();

  add<T extends Place>(place: T, body: Body): T {
    if (this.nodes.length >= limits.nodes) throw new FlowError(errors.tooMany({ limit: limits.nodes }));
    this.nodes.push({ id: place.id, name: place.name, position: place.position, ...body });
    return place;
  }

  /** Keeps generated nodes off a position. False when it is taken. */
  claim({ x, y }: Position): boolean {
    const [column, row] = [Math.round(x / 260), Math.round(y / rowHeight)];
    const free = !this.#cells.has(`${column} ${row}`);
    this.#cells.add(`${column} ${row}`);
    return free;
  }

  /** A place for a generated node, below the one it serves. */
  beside({ id, name, position }: Place, role: string): Place {
    const spots = position
      ? [1, 2, 3, 4, 5, 6, 7, 8].map((row) => ({ x: position.x, y: position.y + (row + 0.5) * rowHeight }))
      : [];
    return {
      id: this.newId(`${id}_${role.replace(/[^\w-]+/g, '_')}`.slice(0, 80)),
      name: this.newName(`${name} · ${role}`),
      position: spots.find((spot) => this.claim(spot)),
    };
  }

  connect(links: Link[], to: string): void {
    const distinct = new Map(links.map(({ from, port }) => [`${from.id} ${port}`, { from: from.id, to, port }]));
    for (const edge of distinct.values()) this.edges.push(edge);
  }

  /** A link that is live whenever `from` ran. An edge from a Condition must name a port, so its ports are joined. */
  after(from: Stage): Link {
    if (!from.ports) return { from };
    const links = from.ports.map((port) => ({ from, port }));
    return { from: this.derive(from, 'done', { kind: 'aggregator' }, links) };
  }

  /** A generated node that follows `from`, made once however many need it. */
  derive(from: Stage, role: string, body: Body, links: Link[] = [this.after(from)], guards = from.guards): Stage {
    const key = JSON.stringify([from.id, body]) + role;
    return cached(this.#derived, key, () => {
      const stage = this.add({ ...this.beside(from, role), depth: from.depth, guards, links }, body);
      this.connect(links, stage.id);
      return stage;
    });
  }

  /** Makes `stage` wait for `source`, without being skipped along with it. */
  order(source: Stage, stage: Stage, start: () => Stage): void {
    if (this.#isUpstream(source, stage)) return;
    const link = this.after(source);
    const settled = (): Stage =>
      this.derive(source, 'settled', { kind: 'aggregator' }, [link, { from: start() }], new Map());
    stage.links.push(implies(stage.guards, source.guards) ? link : { from: settled() });
  }

  #isUpstream(source: Stage, stage: Stage): boolean {
    const known = cached(this.#downstream, source, () => new Set([source]));
    const seen = new Set([stage]);
    for (const candidate of seen) {
      if (known.has(candidate)) return Boolean(known.add(stage));
      if (candidate.depth >= source.depth) for (const { from } of candidate.links) seen.add(from);
    }
    return false;
  }
}

/** PatchCat skips an aggregator when all its edges are dead, and any other node when one is. */
export function guardsOf(id: string, links: Link[], needs: 'any' | 'all'): Stage['guards'] {
  const each = links.map(({ from, port }) =>
    port === undefined ? from.guards : new Map(from.guards).set(from.id, port),
  );
  const [first = new Map<string, string>()] = each;
  if (each.length <= 1) return first;
  if (needs === 'all') {
    const all = new Map(each.flatMap((guards) => [...guards]));
    // Two ports of one condition can never both be taken.
    return each.every((guards) => implies(all, guards)) ? all : all.set(id, '');
  }
  const shared = new Map([...first].filter(([key, port]) => each.every((guards) => guards.get(key) === port)));
  return each.some((guards) => guards.size === shared.size) ? shared : shared.set(id, '');
}
