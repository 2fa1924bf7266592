export function CredentialDialog(_props: {
  initial: object;
  earlier?: object;
  onClose: (saved?: { name: string; type: 'bearer' }) => void;
}): null {
  return null;
}
