/** Where the command looks for a credential: `shop-api` is in TABLOOM_CREDENTIAL_SHOP_API. */
export function credentialVariable(name: string): string {
  return `TABLOOM_CREDENTIAL_${name.toUpperCase().replace(/[^\p{L}\p{N}]/gu, '_')}`;
}
