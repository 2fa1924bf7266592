export async function saveAsTest(_source: { runIds: string[] }): Promise<void> {}
