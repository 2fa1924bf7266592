const invisible = /(?![\t\r\n])[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}\p{Zl}\p{Zp}]/gu;

/** Text with invisible and direction-changing characters escaped, so that what is read is what is sent. */
export function visibleText(text: string): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text.replace(invisible, (hidden) => hidden.split('').map(escape).join(''));
}
