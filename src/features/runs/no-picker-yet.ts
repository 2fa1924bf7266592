export function ModelPicker(_props: {
  connection?: string;
  model?: string;
  onChange: (choice: { connection?: string; model?: string }) => void;
}): null {
  return null;
}
