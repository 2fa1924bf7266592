/** Under `npm run test:release`, the kill, install, guide and soak tests take their long forms. */
export const longForm = process.env.npm_lifecycle_event === 'test:release';

/** How many cases a slow property tries: all of them for a release, and otherwise the first quarter. */
export const tries = (all: number) => (longForm ? all : Math.ceil(all / 4));
