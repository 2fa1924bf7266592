export default (ask) => {
  // Latest first. The order follows the delays alone, never the real clock, so that a replay fires them alike.
  const waiting = [];
  const active = new Set();
  let turn = 0;
  let lastId = 0;

  function schedule(timer) {
    timer.turn = turn + timer.delay;
    timer.due = ask('elapsed') + timer.delay;
    let [low, high] = [0, waiting.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (waiting[middle].turn > timer.turn) low = middle + 1;
      else high = middle;
    }
    waiting.splice(low, 0, timer);
  }

  const starter =
    (repeats) =>
    (callback, delay, ...values) => {
      if (typeof callback !== 'function') throw new TypeError('A timer needs a function to call');
      active.add(++lastId);
      schedule({ id: lastId, callback, values, repeats, delay: Math.max(Number(delay) || 0, repeats ? 1 : 0) });
      return lastId;
    };
  const clear = (id) => void active.delete(id);

  return {
    setTimeout: starter(false),
    setInterval: starter(true),
    clearTimeout: clear,
    clearInterval: clear,
    nextWait() {
      while (waiting.length > 0 && !active.has(waiting.at(-1).id)) waiting.pop();
      return waiting.length > 0 ? waiting.at(-1).due - ask('elapsed') : undefined;
    },
    fire() {
      const timer = waiting.pop();
      turn = timer.turn;
      if (timer.repeats) schedule(timer);
      else active.delete(timer.id);
      timer.callback(...timer.values);
    },
  };
};
