import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { chromium } from 'playwright-core';
import { afterAll, onTestFinished } from 'vitest';
import { launchOptions } from './browser.ts';

/** Serves on loopback until the test ends. What the handler returns is sent as HTML. */
export async function serveHandler(handler) {
  const server = createServer(async (request, response) => {
    const html = await handler(new URL(request.url, 'http://app.test'), request, response);
    if (html !== undefined) response.setHeader('content-type', 'text/html').end(`<!doctype html>${html}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** One browser for a test file. The function that it returns opens a page for the current test. */
export function sharedBrowser() {
  let browser = null;
  afterAll(async () => (await browser)?.close());
  return async (baseURL) => {
    browser ??= chromium.launch(launchOptions);
    const page = await (await browser).newPage({ baseURL });
    onTestFinished(() => page.close());
    return page;
  };
}

export function runNode(args, options) {
  return new Promise((resolve) => {
    execFile(process.execPath, args, options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, output: stdout + stderr }),
    );
  });
}
