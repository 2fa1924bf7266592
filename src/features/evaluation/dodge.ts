/** A point's place, as shares of a plot's width and height. */
type Point = { x: number; y: number };

/** In pixels. */
export const markWidth = 20;

/** The shares that a mark covers when the plot is at its smallest. */
const reach: Point = { x: 0.07, y: 0.16 };

/** How many pixels to move each mark sideways, so that those that would overlap stand side by side, in order. */
export function dodge(points: readonly Point[]): number[] {
  let crowds: Point[][] = [];
  for (const point of points) {
    const isNear = ({ x, y }: Point): boolean => Math.abs(x - point.x) < reach.x && Math.abs(y - point.y) < reach.y;
    const joined = crowds.filter((crowd) => crowd.some(isNear));
    crowds = [...crowds.filter((crowd) => !joined.includes(crowd)), [...joined.flat(), point]];
  }
  return points.map((point) => {
    const crowd = crowds.find((each) => each.includes(point))!.toSorted((a, b) => a.x - b.x);
    return markWidth * (crowd.indexOf(point) - (crowd.length - 1) / 2);
  });
}
