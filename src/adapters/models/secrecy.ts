const standIn = /^(.{0,7}|lm-?studio|not-needed|anything|placeholder)$/i;

export function secrecyOf(keys: string[]): { secrets: string[] } {
  return { secrets: keys.filter((key) => !standIn.test(key)) };
}
