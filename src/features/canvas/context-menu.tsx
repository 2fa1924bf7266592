export function showMenu(..._all: unknown[]): void {}
