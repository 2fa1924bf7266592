import { defineErrors } from '../../../core/failure.ts';

export const errors = defineErrors('transfer', {
  notImported: ['“{name}” was not imported. {cause}', '未能导入“{name}”。{cause}'],
});
