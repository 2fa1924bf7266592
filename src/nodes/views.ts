import type { KindView } from './view.ts';

const modules = import.meta.glob<KindView>('./*/view.tsx', { eager: true, import: 'view' });

/** By kind, which is the name of its folder. */
export const views: ReadonlyMap<string, KindView> = new Map(
  Object.entries(modules).map(([path, view]) => [path.slice('./'.length, -'/view.tsx'.length), view]),
);

export function titleOf(kind: string): string {
  return views.get(kind)?.title() ?? kind;
}
