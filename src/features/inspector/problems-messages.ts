import { defineMessages } from '../../i18n/messages.ts';

export const t = defineMessages({
  title: ['Problems', '问题'],
  problems: ['{count} problems', '{count} 个问题'],
  problems_one: ['{count} problem', '{count} 个问题'],
  warnings: ['{count} warnings', '{count} 个警告'],
  warnings_one: ['{count} warning', '{count} 个警告'],
  more: ['…and {count} more', '……另有 {count} 个'],
  problem: ['Problem', '问题'],
  warning: ['Warning', '警告'],
});
