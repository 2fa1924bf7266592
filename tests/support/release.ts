/** Under `npm run test:release`, the kill, install, guide and soak tests take their long forms. */
export const longForm = process.env.npm_lifecycle_event === 'test:release';
