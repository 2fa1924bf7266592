import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('storedRun', {
  tooLarge: ['It is larger than the limit of {limit} MB for one run.', '它超过了单次运行 {limit} MB 的上限。'],
});
