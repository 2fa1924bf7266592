import { openOverlay } from '../editor/overlays.tsx';

export function openCommandPalette(): Promise<void> {
  return openOverlay(async () => (await import('./command-palette.tsx')).CommandPalette, {});
}

export function openShortcutSheet(): Promise<void> {
  return openOverlay(async () => (await import('./shortcut-sheet.tsx')).ShortcutSheet, {});
}
