import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('local', {
  away: [
    'The tabloom command that served this page does not answer. Start it again, and open the address that it prints.',
    '提供此页面的 tabloom 命令没有响应。请重新启动它，并打开它输出的地址。',
  ],
  noToken: [
    'This page is not signed in to the tabloom command. Open the whole address that the command printed.',
    '此页面尚未获得 tabloom 命令的授权。请打开该命令输出的完整地址。',
  ],
  failed: ['The tabloom command answered: {reason}', 'tabloom 命令返回：{reason}'],
});
