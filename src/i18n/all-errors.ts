// An error from a worker or a stored run arrives without the module that raised it, yet must be translated.
import.meta.glob(['../**/errors.ts', '!../cli/**'], { eager: true });
