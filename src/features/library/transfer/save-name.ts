/** A flow's name as part of a file's name, which needs no quoting in a shell or in code. */
export function saveName(name: string): string {
  const words = name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['flow'];
  return Array.from(words.join('-')).slice(0, 60).join('');
}
