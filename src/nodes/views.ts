import type { Family, KindView } from './view.ts';

const modules = import.meta.glob<KindView>('./*/view.tsx', { eager: true, import: 'view' });

/** By kind, which is the name of its folder. */
export const views: ReadonlyMap<string, KindView> = new Map(
  Object.entries(modules).map(([path, view]) => [path.slice('./'.length, -'/view.tsx'.length), view]),
);

export function titleOf(kind: string): string {
  return views.get(kind)?.title() ?? kind;
}

export function familyOf(kind: string): Family | 'unknown' {
  return views.get(kind)?.family ?? 'unknown';
}

/** A port as the page shows it. Files and references keep its real name. */
export function portLabel(kind: string, port: string): string {
  return views.get(kind)?.portLabel?.(port) ?? port;
}
