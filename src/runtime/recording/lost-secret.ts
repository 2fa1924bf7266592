import type { EffectContext, EffectName, Host } from '../../core/engine/host.ts';
import { fatalError } from '../../core/failure.ts';
import { countMarks } from '../../core/references/redactions.ts';
import { effectNames, errors } from './errors.ts';

/** A Host for a run whose stored data lost a secret. These effects refuse to send the mark that stands for it. */
export function refusingMarks(host: Host, effects: readonly EffectName[]): Host {
  const refusing = effects.map((effect) => [
    effect,
    async (request: never, context: EffectContext) => {
      if (countMarks(request) > 0) throw fatalError(errors.lostSecret({ effect: effectNames[effect]() }));
      return host[effect](request, context);
    },
  ]);
  return { ...host, ...(Object.fromEntries(refusing) as Partial<Host>) };
}
