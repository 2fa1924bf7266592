import * as z from 'zod/mini';
import { defineKind } from '../../core/engine/kind.ts';

export const group = defineKind({
  kind: 'group',
  config: z.object({}),
  uses: 'members',
  handsOn: (_config, [id, ...path]) =>
    id === undefined || id === 'error' ? undefined : { from: { member: String(id) }, path },
  run: (context) => context.callMembers(),
});
