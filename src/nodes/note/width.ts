export const widths = { min: 160, max: 1600 };

export function fitWidth(width: number): number {
  return Math.max(widths.min, Math.min(widths.max, width));
}
