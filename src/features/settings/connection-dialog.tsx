export function ConnectionDialog(_props: { name?: string; onClose: (name?: string) => void }): null {
  return null;
}
