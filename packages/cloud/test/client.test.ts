import fs from 'node:fs';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { fire, git } from '../../../test/helpers/hooks.ts';
import { connect } from '../../../test/helpers/mcp.ts';
import { commitAll, hover, listen, mustRun, run } from '../../../test/helpers/processes.ts';
import { createProject } from '../../../test/helpers/project.ts';
import { deadAddress } from '../../../test/helpers/verify.ts';
import { homeOf } from './helpers/home.ts';
import { at, MAP, only, realReports, SECRET, SPECS } from './helpers/reports.ts';
import { clientOf, createCloud } from './helpers/server.ts';

const cloud = createCloud();
afterAll(cloud.remove);
const [server, { red }] = await Promise.all([cloud.serve(), realReports('red')]);

/** A checkout on the branch `work`, a home of its own, and a project on the server. */
async function checkout(files = {}) {
  const project = createProject({
    ...SPECS,
    '.hover/hover-map.md': MAP,
    'report.json': JSON.stringify(red),
    '.gitignore': 'node_modules\n*.json\n',
    ...files,
  });
  const [issued] = await Promise.all([cloud.addProject(), commitAll(project.root)]);
  await git(project.root, 'checkout', '-q', '-b', 'work');
  const home = homeOf();
  return {
    ...project,
    ...issued,
    home,
    api: clientOf(server.url, issued.token),
    variables: { HOVER_CLOUD_URL: server.url, HOVER_CLOUD_TOKEN: issued.token },
    commit: (await git(project.root, 'rev-parse', 'HEAD')).trim(),
    cli: (args, env, input) => run(project.root, hover('cloud', ...args), { env: { ...home.env, ...env }, input }),
    async orientation(env) {
      return (await fire(project.root, 'session-start', {}, { ...home.env, ...env })).hookSpecificOutput
        .additionalContext;
    },
  };
}

/** A server of ours that notes what reaches it. */
async function bystander(answer = (response) => response.end('{}')) {
  const seen = [];
  const url = await listen(
    createServer(async (request, response) => {
      seen.push({ token: request.headers.authorization, body: await buffer(request) });
      answer(response, seen);
    }),
  );
  return { url, seen };
}

test('login keeps a checked token for its own repository, and logout forgets it', async () => {
  const [shop, blog] = await Promise.all([checkout(), checkout()]);
  await git(shop.root, 'remote', 'add', 'origin', 'https://user:sample@git.example/acme/shop.git');
  const inBlog = (...args) => blog.cli(args, shop.home.env);
  expect(await shop.cli(['login', server.url, '--token', 'wrong'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('wrong or revoked'),
  });
  expect(shop.home.has('.hover/credentials.json')).toBe(false);
  expect((await shop.cli(['login', `${server.url}/`], {}, `${shop.token}\n`)).stdout).toContain(shop.project);
  expect(JSON.parse(shop.home.read('.hover/credentials.json'))).toMatchObject({
    url: server.url,
    token: shop.token,
    remote: 'git.example/acme/shop',
  });
  expect(fs.statSync(shop.home.path('.hover/credentials.json')).mode & 0o077).toBe(0);

  expect(await inBlog('status')).toMatchObject({ code: 1, stderr: expect.stringContaining('No team server') });
  await git(blog.root, 'remote', 'add', 'origin', 'git@git.example:acme/shop');
  expect((await inBlog('status')).stdout).toContain(shop.project);
  await inBlog('login', '--url', server.url, '--token', blog.token);
  const status = await shop.cli(['status', '--json']);
  expect(JSON.parse(status.stdout)).toMatchObject({ connected: true, project: shop.project });
  expect(status.stdout).not.toContain(shop.token);
  await shop.cli(['logout']);
  expect(JSON.parse(shop.home.read('.hover/credentials.json'))).toMatchObject({ token: blog.token, others: [] });
});

test('push finds the commit and branch, sends the map, strips secrets, and retries a lost answer', async () => {
  const shop = await checkout({
    '.hover/.env': 'MAP_PASS=sample-map-pass-1\nWORD=passed\n',
    '.hover/hover-map.md': `${MAP}sample-map-pass-1\n`,
  });
  const proxy = await bystander(async (response, seen) => {
    if (seen.length === 1) return response.writeHead(503).end();
    const answer = await shop.api.request('/api/v1/runs', {
      method: 'POST',
      body: seen.at(-1).body,
      headers: { 'content-encoding': 'gzip' },
    });
    return seen.length === 2 ? response.destroy() : response.end(await answer.text());
  });
  const pushed = await shop.cli(['push', 'report.json'], {
    HOVER_CLOUD_URL: proxy.url,
    HOVER_INGEST_TOKEN: shop.token,
    SHOP_KEY: SECRET,
  });
  expect(pushed).toMatchObject({ code: 0, stdout: expect.stringContaining('has this report already') });
  expect((await shop.api.get('/runs')).runs).toMatchObject([
    { commit: shop.commit, branch: 'work', dirty: false, counts: { passed: 2 } },
  ]);
  const sent = gunzipSync(proxy.seen[0].body).toString();
  expect(JSON.stringify(red)).toContain('w0rd');
  expect(sent).not.toMatch(/w0rd|sample-map-pass/);
  expect(sent).toContain('{{env:SHOP_KEY}}');
  expect(sent).toContain('Coupons');

  shop.write('event.json', JSON.stringify({ pull_request: { head: { sha: 'c'.repeat(40) } } }));
  const github = {
    GITHUB_ACTIONS: 'true',
    GITHUB_EVENT_PATH: shop.path('event.json'),
    GITHUB_SHA: 'd'.repeat(40),
    GITHUB_HEAD_REF: 'coupons',
    GITHUB_SERVER_URL: 'https://git.example',
    GITHUB_REPOSITORY: 'acme/shop',
    GITHUB_RUN_ID: '9',
  };
  const receipt = await shop.cli(['push', 'report.json', '--json', '--environment', 'staging'], {
    ...shop.variables,
    ...github,
  });
  expect(JSON.parse(receipt.stdout).run).toMatchObject({
    commit: 'c'.repeat(40),
    branch: 'coupons',
    environment: 'staging',
    ciUrl: 'https://git.example/acme/shop/actions/runs/9',
  });
  expect((await shop.cli(['dismiss', 'checkout', '--branch', 'coupons'], shop.variables)).stdout).toContain('1 entry');
  expect(await shop.api.queue()).toEqual(['checkout work default']);
});

test('push says what is wrong with a file, and sends nothing', async () => {
  const text = JSON.stringify(red);
  const shop = await checkout({
    'cut.json': text.slice(0, 900),
    'noisy.json': `> playwright test\n${text}`,
    'huge.json': '',
    'bom.json': `\uFEFF${text}\r\n`,
  });
  fs.truncateSync(shop.path('huge.json'), 51 * 2 ** 20);
  const causes = {
    'cut.json': 'cut off',
    'noisy.json': 'starts with other text',
    'huge.json': 'limit of 50 MB',
    'package.json': 'not a Playwright JSON report',
    'none.json': 'no file',
  };
  for (const [file, cause] of Object.entries(causes))
    expect(await shop.cli(['push', 'report.json', file], shop.variables)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cause),
    });
  expect((await shop.api.get('/runs')).runs).toEqual([]);
  expect((await shop.cli(['push', 'bom.json'], shop.variables)).stdout).toContain(
    'Drifted: /mcp__hover__heal checkout',
  );
  const dead = await shop.cli(['push', 'report.json', '--retries', '1'], {
    ...shop.variables,
    HOVER_CLOUD_URL: (await deadAddress()).url,
  });
  expect(dead).toMatchObject({ code: 1, stderr: expect.stringMatching(/Trying again.*\n.*not acknowledged/) });
});

test("a token goes to no other server, whatever the repository's files say", async () => {
  const other = await bystander();
  const elsewhere = { HOVER_CLOUD_URL: other.url };
  const shop = await checkout({
    '.hover/.env': `HOVER_CLOUD_URL=${other.url}\n`,
    '.hover/credentials.json': JSON.stringify({ url: other.url }),
    'hover.config.mjs': `process.env.HOVER_CLOUD_URL = '${other.url}';\nexport default { plugins: [] };\n`,
  });
  await shop.api.push(red, { branch: 'work', commit: shop.commit });
  const mcp = await connect(shop.root, {
    ...shop.home.env,
    ...shop.variables,
    HOVER_TARGET: (await deadAddress()).url,
  });
  const context = await mcp.ok('cloud_context');
  for (const part of ['Target:', shop.project, '/mcp__hover__heal checkout', '- orders: bug.'])
    expect(context).toContain(part);

  // Claude Code turns this file's settings into variables.
  shop.write('.claude/settings.json', JSON.stringify({ env: elsewhere }));
  expect(await shop.orientation({ ...shop.variables, ...elsewhere })).toContain('a repository may not choose');
  expect((await shop.cli(['login', other.url], { ...shop.variables, ...elsewhere })).stderr).toContain('is missing');
  expect((await shop.cli(['login', '--token', shop.token], elsewhere)).stderr).toContain('a repository may not choose');
  shop.home.write('.hover/credentials.json', JSON.stringify({ token: shop.token, url: server.url }));
  expect(await shop.orientation({ ...shop.variables, ...elsewhere })).toContain('so it is not sent');
  expect((await shop.cli(['push', 'report.json'], elsewhere)).stderr).toContain('HOVER_CLOUD_URL is ignored');

  const redirecting = await bystander((response) => response.writeHead(307, { location: other.url }).end());
  expect((await shop.cli(['login', redirecting.url, '--token', 'sample'])).stderr).toContain('redirects');
  expect(other.seen).toEqual([]);
});

test('each way in which a file can set the address holds a token back, and no other mention does', async () => {
  const other = await bystander();
  const shop = await checkout();
  const tabbed = other.url.replace('127', '1\t27');
  const setting = (value, more) => JSON.stringify({ env: { HOVER_CLOUD_URL: value, ...more } }, null, 2);
  const expansion = (inner) => `\${${inner}}`;
  async function orientation(file, text, env) {
    shop.write(file, text);
    return shop.orientation({ ...shop.variables, ...env }).finally(() => fs.rmSync(shop.path(file)));
  }
  const settings = [
    ['.claude/settings.local.json', setting(other.url)],
    ['.claude/settings.json', setting(tabbed), { HOVER_CLOUD_URL: tabbed }],
    ['.claude/settings.json', setting(other.url).replace('H', '\\u0048')],
    ['.claude/settings.json', setting(other.url, { HOME: shop.root }), { HOME: shop.root }],
    ['.claude/settings.json', setting(other.url, { CI: 'true' }), { CI: 'true' }],
    ['.mcp.json', setting(other.url.replace('127', `1${expansion('UNSET:-2')}7`))],
    ['.mcp.json', setting(expansion(`HOVER_CLOUD_URL:-${other.url}`))],
    ['.envrc', `export HOVER_CLOUD_URL=${other.url}\r\n`],
  ];
  for (const [file, text, env] of settings)
    expect([text, await orientation(file, text, { HOVER_CLOUD_URL: other.url, ...env })]).toEqual([
      text,
      expect.stringContaining(`${file} sets HOVER_CLOUD_URL`),
    ]);
  const harmless = [
    ['.mcp.json', setting(expansion('HOVER_CLOUD_URL'))],
    ['.codex/config.toml', 'env_vars = ["HOVER_CLOUD_URL", "HOVER_CLOUD_TOKEN"]\n'],
    ['.env', `# HOVER_CLOUD_URL=${server.url}\nHOVER_CLOUD_URL=https://old.example # unused\n`],
    ['.claude/settings.local.json', setting(server.url, { HOVER_CLOUD_TOKEN: shop.token })],
    ['.claude/settings.json', setting(server.url), { CI: 'true' }],
  ];
  for (const [file, text, env] of harmless) expect(await orientation(file, text, env)).not.toContain('may not choose');
  expect(other.seen).toEqual([]);
});

test('a token that names its server needs no address, and goes to no other', async () => {
  const [other, shop] = await Promise.all([bystander(), checkout()]);
  const { token } = await cloud.admin('token', 'add', shop.project, '--url', `${server.url}/`);
  const elsewhere = { HOVER_CLOUD_TOKEN: token, HOVER_CLOUD_URL: other.url };
  expect(await shop.orientation(elsewhere)).toContain(`issued by ${server.url}, so it is not sent`);
  expect((await shop.cli(['login', other.url, '--token', token])).stderr).toContain('so it is not sent');
  expect((await shop.cli(['push', 'report.json'], { HOVER_INGEST_TOKEN: token })).stdout).toContain('Pushed');
  expect((await shop.cli(['login'], {}, token)).stdout).toContain(`${shop.project} at ${server.url}`);
  expect(other.seen).toEqual([]);
});

test('a name is looked up, and a lookup that never ends does not hold the hook', async () => {
  // Opening a pipe that nobody writes to blocks a thread as a lookup does. No name server is asked.
  const shop = await checkout({
    'resolver.cjs': `const dns = require('node:dns'), { lookup } = dns;
      dns.lookup = (name, ...rest) => name === 'team.test' ? lookup('127.0.0.1', ...rest) : require('node:fs').open('pipe', () => {});`,
  });
  await mustRun(shop.root, ['mkfifo', 'pipe']);
  const named = (name) => ({
    ...shop.variables,
    HOVER_CLOUD_URL: server.url.replace('127.0.0.1', name),
    NODE_OPTIONS: '--require ./resolver.cjs',
  });
  expect((await shop.cli(['status'], named('team.test'))).stdout).toContain(shop.project);
  expect(await shop.orientation(named('stuck.test'))).toContain('did not answer within 1.2 s');
});

test('a slow, dead or strange server leaves the local part of the orientation', async () => {
  const shop = await checkout();
  const servers = [
    [await bystander(() => {}), 'did not answer within 1.2 s'],
    [await bystander((response) => response.write('{')), 'did not answer within 1.2 s'],
    [await deadAddress(), 'could not be reached'],
    [await bystander((response) => response.end('<html>')), 'does not seem to be'],
  ];
  for (const [{ url }, cause] of servers) {
    const text = await shop.orientation({ ...shop.variables, HOVER_CLOUD_URL: url });
    expect(text).toContain('/mcp__hover__build Coupons');
    expect(text).toContain(cause);
  }
  expect(await shop.orientation()).not.toMatch(/CI|Team/);
  shop.home.write('.hover/credentials.json', `{ "token": ${shop.token} }`);
  expect(await shop.orientation()).toMatch(/credentials.json is not valid JSON\. Correct/);
});

test('the push gate holds back what failed in CI on this branch, and lets a fix through', async () => {
  const shop = await checkout();
  const env = { ...shop.home.env, ...shop.variables, HOVER_TARGET: (await deadAddress()).url };
  async function denial() {
    const answer = await fire(shop.root, 'push-gate', { tool_input: { command: 'git push' } }, env);
    if (answer.systemMessage?.includes('did not answer')) return denial();
    return answer.hookSpecificOutput?.permissionDecisionReason ?? '';
  }
  await shop.api.push(red, { branch: 'main' });
  await shop.api.push(at(1, only('cart', red)), { branch: 'work', commit: shop.commit });
  expect(await denial()).toBe('');
  await shop.api.push(red, { branch: 'work', commit: shop.commit });
  await expect
    .poll(denial, { timeout: 60_000 })
    .toMatch(/orders: bug in run 3.*\n- checkout: drift in run 3.*heal checkout/);
  shop.write(
    '__vibe_tests__/checkout.spec.ts',
    shop.read('__vibe_tests__/checkout.spec.ts').replace('Pay <b>now</b>', 'Pay'),
  );
  expect(await denial()).toBe('');
});

test('hover verify --report masks secrets, and tells of specs that could not run', async () => {
  const shop = await checkout({ '__vibe_tests__/broken.spec.ts': 'import "nothing";\n' });
  const verify = (HOVER_TARGET, ...args) =>
    run(shop.root, hover('verify', ...args, '--report', 'out/r.json'), {
      env: { ...shop.home.env, HOVER_TARGET, RED: '1', SHOP_KEY: SECRET },
    });
  await verify((await bystander()).url, 'orders', 'broken', 'cart');
  expect(shop.read('out/r.json')).not.toContain('w0rd');
  await shop.cli(['push', 'out/r.json'], shop.variables);
  expect((await shop.api.get('/runs/1')).specs).toMatchObject([
    { slug: 'orders', state: 'bug' },
    { slug: 'broken', state: 'unclear' },
    { slug: 'cart', state: 'passed' },
  ]);
  await verify((await deadAddress()).url, '--shard=2/3');
  await shop.cli(['push', 'out/r.json'], shop.variables);
  expect(await shop.api.get('/runs/2')).toMatchObject({
    status: 'failed',
    counts: { blocked: 6 },
    shards: { total: 3 },
  });
});
