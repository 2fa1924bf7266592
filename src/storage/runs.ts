export async function evictHistory(): Promise<boolean> {
  return false;
}
