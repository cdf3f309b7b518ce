import type { Reply } from './api-server.js';

/** The server's handler panics on a few invalid objects, where it means to refuse them. */
export function hangUpAsRefusal(reply: Promise<Reply>): Promise<Reply> {
  return reply.catch((error) => {
    if (error.code !== 'ECONNRESET') throw error;
    return { status: 500, body: {} };
  });
}
