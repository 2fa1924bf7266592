import { cached } from '../../core/cached.ts';

const dayMs = 86_400_000;
const latestTime = 8.64e15;
const isoTime = /^(\d{4}|[+-]\d{6})(-\d\d){0,2}T[\d:.]+$/i;
/** An ISO date without a time, which is UTC, or a text that names its zone. */
const absolute = /^(\d{4}|[+-]\d{6})(-\d\d){0,2}$|(?<![a-z])(Z|GMT|UTC?|[ECMP][SD]T)\b|:[\d.]+\s*([AP]M\s*)?[+-]\d/i;

const formats = new Map<string | undefined, Intl.DateTimeFormat>();

/** A time zone, which need not be the machine's. A wall time is what its clocks show, counted as if it were UTC. */
export class Zone {
  private readonly timeZone: string | undefined;

  constructor(timeZone: string | undefined) {
    this.timeZone = timeZone;
  }

  /** How many milliseconds its clocks are ahead of UTC at that time. */
  offsetAt(time: number): number {
    const { timeZone } = this;
    const format = cached(formats, timeZone, () => {
      return new Intl.DateTimeFormat('en', { timeZone, minute: 'numeric', timeZoneName: 'longOffset' });
    });
    const text = format.format(Math.max(-latestTime, Math.min(time, latestTime)));
    const [, sign, hours = 0, minutes = 0, seconds = 0] = /GMT(\D)(\d+):(\d+)(?::(\d+))?/.exec(text) ?? [];
    const ms = ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000;
    return sign === '+' ? ms : 0 - ms;
  }

  /** As in `Date`, a wall time that the clocks skip or repeat is read with the offset from before the change. */
  timeOf(wall: number): number {
    if (Number.isNaN(wall)) return NaN;
    const [before, after] = [this.offsetAt(wall - dayMs), this.offsetAt(wall + dayMs)];
    const isAfter =
      before !== after && this.offsetAt(wall - before) !== before && this.offsetAt(wall - after) === after;
    return wall - (isAfter ? after : before);
  }

  /** `Date.parse`, as it would be on a machine in this zone. */
  parse(text: string): number {
    const time = Date.parse(text);
    if (Number.isNaN(time) || absolute.test(text.replace(/\([^()]*\)/g, ''))) return time;
    return this.timeOf(Date.parse(isoTime.test(text) ? `${text}Z` : `${text} UTC`));
  }
}
