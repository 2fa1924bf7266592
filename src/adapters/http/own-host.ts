/** A `Host` header that names this machine. Any other name may be a site that has pointed itself at this machine. The port is free, for tunnels. */
export const ownHost = /^(?:127\.0\.0\.1|\[::1\]|(?:[\w-]+\.)*localhost)(?::\d+)?$/i;
