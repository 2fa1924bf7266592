export function Approvals(_props: { onClose: () => void }): null {
  return null;
}
