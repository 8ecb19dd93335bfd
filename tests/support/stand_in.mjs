// A server on loopback that stands in for Steam or for a webhook's endpoint.
import { once } from 'node:events';
import { createServer } from 'node:http';

/**
 * Resolves to {url, requests, reply}. Each request is kept as {method, url, headers, text}, and
 * answered by `reply(request)`, which may be replaced: {status, headers, body}, 'hang' or 'reset'.
 */
export async function standIn(t, reply = () => ({})) {
  const standing = { requests: [], reply };
  const server = createServer(async (incoming, response) => {
    const text = Buffer.concat(await incoming.toArray()).toString();
    const { method, headers } = incoming;
    const request = { method, headers, text, url: new URL(incoming.url, standing.url) };
    standing.requests.push(request);
    const answer = standing.reply(request);
    if (answer === 'reset') {
      response.destroy();
    } else if (answer !== 'hang') {
      const { status = 200, headers: sent = {}, body = '' } = answer;
      request.status = status;
      response.writeHead(status, sent).end(typeof body === 'string' ? body : JSON.stringify(body));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return Object.assign(standing, { url: `http://127.0.0.1:${server.address().port}` });
}
