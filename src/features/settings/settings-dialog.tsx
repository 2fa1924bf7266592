export function SettingsDialog(_props: { onClose: () => void }): null {
  return null;
}
