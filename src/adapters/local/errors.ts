import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('relay', {
  notAllowed: [
    '{origin} is not allowed through the local relay, so nothing was sent.',
    '{origin} 未获准通过本地中转，因此请求未发出。',
  ],
  own: [
    '{origin} is the tabloom command itself, which the relay never calls.',
    '{origin} 是 tabloom 命令自身，本地中转不会请求它。',
  ],
  redirect: [
    '{origin} redirected the request to {target}, where the local relay may not go. Use the final address, or allow that origin in Settings › Relays.',
    '{origin} 把请求重定向到了 {target}，而本地中转未获准访问它。请改用最终地址，或在“设置 › 中转”中允许该源。',
  ],
});
