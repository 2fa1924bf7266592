/** Offers to keep a run, or the turns of one conversation in order, as a test of the open flow. */
export async function saveAsTest({ runIds }: { runIds: string[] }): Promise<void> {
  await (await import('./edit-test.ts')).createTest(runIds);
}
