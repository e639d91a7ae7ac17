import fs from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { lock } from 'proper-lockfile';
import { listen, mustRun, run } from './processes.ts';
import { createProject, repoRoot } from './project.ts';

const VERSION = '2.1.358';

/** The client is 300 MB, so it is no dev dependency: the first test that needs it installs it under `.cache`. */
async function installedClient() {
  const folder = join(repoRoot, '.cache', `claude-code-${VERSION}`);
  const finished = join(folder, 'installed');
  const home = join(folder, 'node_modules/@anthropic-ai/claude-code');
  fs.mkdirSync(folder, { recursive: true });
  const release = await lock(folder, { retries: { retries: 200, factor: 1, minTimeout: 500 } });
  try {
    if (!fs.existsSync(finished)) {
      const manifest = { private: true, dependencies: { '@anthropic-ai/claude-code': VERSION } };
      fs.writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
      await mustRun(folder, ['npm', 'install', '--prefix', '.', '--ignore-scripts', '--no-audit', '--no-fund']);
      // Its install script puts the binary for this platform in place.
      await mustRun(home, [process.execPath, 'install.cjs']);
      fs.writeFileSync(finished, '');
    }
  } finally {
    await release();
  }
  return join(home, 'bin/claude.exe');
}

function streamTurn(response, turn, id) {
  const send = (type, data = {}) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  const [block, delta, stop_reason] = turn.tool
    ? [
        { type: 'tool_use', id: `toolu_${id}`, name: turn.tool, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(turn.input ?? {}) },
        'tool_use',
      ]
    : [{ type: 'text', text: '' }, { type: 'text_delta', text: turn.text }, 'end_turn'];
  const usage = { input_tokens: 1, output_tokens: 1 };
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send('message_start', {
    message: { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage },
  });
  send('content_block_start', { index: 0, content_block: block });
  send('content_block_delta', { index: 0, delta });
  send('content_block_stop', { index: 0 });
  send('message_delta', { delta: { stop_reason }, usage });
  send('message_stop');
  response.end();
}

/**
 * A model on loopback that plays one turn for each request. A turn is `{ text }`, `{ tool, input }`, `{ status }`, or a
 * function from the request to one of those. `requests` holds all that the client sent.
 */
export async function scriptedModel(turns) {
  const requests = [];
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST' || request.url.split('?')[0] !== '/v1/messages') return response.writeHead(404).end();
    const body = await json(request);
    const turn = turns[requests.length] ?? { text: 'The script has no more turns.' };
    requests.push(body);
    const played = typeof turn === 'function' ? await turn(body) : turn;
    if (played.status) response.writeHead(played.status).end('{}');
    else streamTurn(response, played, requests.length);
  });
  return { url: await listen(server), requests };
}

/** The whole environment of the real client, or of a service that starts it: a throwaway home, and only `model`. */
export async function claudeCodeEnv(model, env = {}) {
  return {
    PATH: [dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter),
    ...env,
    HOME: createProject({}, { playwright: false }).root,
    HOVER_CLAUDE: await installedClient(),
    ANTHROPIC_API_KEY: 'dummy',
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
  };
}

/** Runs one headless session of the real client. It inherits no variable. */
export async function runClaudeCode(cwd, { model, prompt, args = [], env = {} }) {
  const sealed = await claudeCodeEnv(model, env);
  const command = [sealed.HOVER_CLAUDE, '-p', '--output-format', 'stream-json', '--verbose', ...args];
  const { code, stdout, stderr } = await run(cwd, command, { input: prompt, inherit: false, env: sealed });
  const events = stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const toolResults = events
    .flatMap((event) => (event.type === 'user' ? event.message.content : []))
    .filter((block) => block.type === 'tool_result')
    .map(({ content, is_error }) => ({
      isError: is_error === true,
      text: typeof content === 'string' ? content : content.map((part) => part.text ?? '').join('\n'),
    }));
  return {
    code,
    stderr,
    events,
    toolResults,
    init: events.find((event) => event.subtype === 'init'),
    result: events.find((event) => event.type === 'result'),
  };
}
