import * as z from 'zod/mini';
import { defineKind } from '../../core/engine/kind.ts';

export const group = defineKind({
  kind: 'group',
  /** `folded` only changes how it is drawn. */
  config: z.object({ folded: z._default(z.boolean(), false) }),
  uses: 'members',
  handsOn: (_config, [id, ...path]) => (id === undefined || id === 'error' ? undefined : { from: { member: String(id) }, path }),
  run: (context) => context.callMembers(),
});
