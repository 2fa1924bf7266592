import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('storedRun', {
  tooLarge: ['It is larger than the limit of {limit} MB for one run.', '它超过了单次运行 {limit} MB 的上限。'],
  damagedFile: [
    'This run’s file is damaged, or comes from a newer release. Download it again, or update Tabloom.',
    '此运行文件已损坏，或来自更新的版本。请重新下载，或更新 Tabloom。',
  ],
});
