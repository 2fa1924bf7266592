import.meta.glob(['../**/errors.ts', '!../cli/**'], { eager: true });
