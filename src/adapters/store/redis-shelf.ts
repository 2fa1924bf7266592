import type { Shelf, ShelfLimits } from './shelf.ts';

/**
 * A shelf is a hash of texts, a sorted set of when each was written, and the sum of their sizes. One script does
 * everything, which makes each call atomic, and goes by Redis's clock, on which all processes agree.
 */
const script = `
local texts, times, bytes = KEYS[1], KEYS[2], KEYS[3]
local action, key, value, keep, most = ARGV[1], ARGV[2], ARGV[3], tonumber(ARGV[4]), tonumber(ARGV[5])
local time = redis.call('TIME')
local now = time[1] * 1000 + time[2] / 1000
local function drop(name)
  if redis.call('ZREM', times, name) == 0 then return end
  redis.call('INCRBY', bytes, 0 - redis.call('HSTRLEN', texts, name))
  redis.call('HDEL', texts, name)
end

if action == 'keys' then return redis.call('ZREVRANGEBYSCORE', times, '+inf', now - keep, 'LIMIT', 0, value) end
if action == 'delete' then return drop(key) end
local held = false
if action ~= 'set' and tonumber(redis.call('ZSCORE', times, key) or 0) > now - keep then
  held = redis.call('HGET', texts, key)
end
if action == 'get' or (action == 'claim' and held) then return held end
if action == 'count' then value = string.format('%d', (held or 0) + value) end

drop(key)
redis.call('HSET', texts, key, value)
redis.call('ZADD', times, now, key)
redis.call('INCRBY', bytes, #value)
for _ = 1, 1000 do
  local oldest = redis.call('ZRANGE', times, 0, 0, 'WITHSCORES')
  local fits = most == 0 or tonumber(redis.call('GET', bytes)) <= most
  if oldest[1] == key or (fits and tonumber(oldest[2]) > now - keep) then break end
  drop(oldest[1])
end
for _, name in ipairs(KEYS) do redis.call('PEXPIRE', name, keep) end
return action == 'count' and value
`;

export type Evaluate = (script: string, options: { keys: string[]; arguments: string[] }) => Promise<unknown>;

export function redisShelf(evaluate: Evaluate, name: string, { keepMs, maxBytes = 0 }: ShelfLimits): Shelf {
  const keys = ['texts', 'times', 'bytes'].map((part) => `${name}:${part}`);
  const limits = [String(Math.ceil(keepMs)), String(maxBytes)];
  const call = async <T = string>(action: keyof Shelf, key: string, value = ''): Promise<T | undefined> =>
    ((await evaluate(script, { keys, arguments: [action, key, value, ...limits] })) as T | null) ?? undefined;
  return {
    get: (key) => call('get', key),
    set: (key, text) => call('set', key, text),
    claim: (key, text) => call('claim', key, text),
    delete: (key) => call('delete', key),
    keys: async (most) => (await call<string[]>('keys', '', String(most))) ?? [],
    count: async (key, amount) => Number((await (amount ? call('count', key, String(amount)) : call('get', key))) ?? 0),
  };
}
