import { join } from 'node:path';
import { Hono } from 'hono';
import { getMimeType } from 'hono/utils/mime';
import { build, type Rolldown } from 'vite';

/** Builds the React client in memory, so that running the shop writes nothing to disk. */
export async function createPages() {
  const { output } = (await build({
    root: join(import.meta.dirname, '../client'),
    configFile: false,
    logLevel: 'error',
    build: { write: false },
  })) as Rolldown.RolldownOutput;
  const files = new Map(output.map((file) => [file.fileName, file.type === 'chunk' ? file.code : file.source]));

  function serve(name: string) {
    const content = files.get(name);
    if (content === undefined) return new Response('No such file.', { status: 404 });
    return new Response(Buffer.from(content), { headers: { 'content-type': getMimeType(name) ?? 'text/plain' } });
  }

  return new Hono().get('/assets/*', (c) => serve(c.req.path.slice(1))).get('*', () => serve('index.html'));
}
