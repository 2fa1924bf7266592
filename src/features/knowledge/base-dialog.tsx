export function BaseDialog(_props: { id: string; onClose: () => void }): null {
  return null;
}
