import fs from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { GREETER_SPEC, greeterFlow, serveGreeter } from './helpers/greeter.ts';
import { connect } from './helpers/mcp.ts';
import { commitAll, mustRun, run } from './helpers/processes.ts';
import { createProject, repoRoot } from './helpers/project.ts';

const NPM = { env: { npm_config_audit: 'false', npm_config_fund: 'false', npm_config_prefer_offline: 'true' } };

/** The source as it is now, with nothing built or installed. Packing this repository itself would rebuild it under other tests. */
async function copyOfSource() {
  const copy = createProject({}, { playwright: false });
  const files = await mustRun(repoRoot, ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of files.split('\0').filter((name) => name && fs.existsSync(join(repoRoot, name)))) {
    copy.write(file, fs.readFileSync(join(repoRoot, file)));
  }
  return copy;
}

const sources = {
  async 'a tarball'() {
    const copy = await copyOfSource();
    fs.symlinkSync(join(repoRoot, 'node_modules'), copy.path('node_modules'), 'junction');
    const [{ filename }] = JSON.parse(await mustRun(copy.root, ['npm', 'pack', '--json']));
    return copy.path(filename);
  },
  async 'a git URL'() {
    const copy = await copyOfSource();
    await commitAll(copy.root);
    return `git+${pathToFileURL(copy.root)}`;
  },
};

test.for(Object.keys(sources))(
  'installed from %s, it records and proves a spec',
  { timeout: 300_000 },
  async (source) => {
    const app = await serveGreeter();
    const project = createProject({ 'package.json': '{ "private": true }\n' }, { playwright: false });
    const local = (...command) => ['npx', '--no', '--', ...command];
    await mustRun(project.root, ['npm', 'install', '--save-dev', await sources[source]()], NPM);
    await mustRun(project.root, local('hover', 'init', '--url', app.url), NPM);
    expect(JSON.parse(project.read('package.json')).devDependencies).toHaveProperty(['@playwright/test']);

    const server = await connect(project.root, {}, JSON.parse(project.read('.mcp.json')).mcpServers.hover);
    for (const { name, input } of greeterFlow) await server.ok(name, input);
    expect(project.read(GREETER_SPEC)).toContain('Hello, Sample');
    expect(project.read('.hover/specs/greet-a-visitor.json')).toContain('"proven": true');

    expect(await mustRun(project.root, local('playwright', 'test'))).toContain('1 passed');
    expect(await mustRun(project.root, local('hover', 'doctor'))).toContain('0 problems, 0 warnings');
    app.broken = true;
    const verified = await run(project.root, local('hover', 'verify', '--json'));
    expect(verified.code).toBe(1);
    expect(JSON.parse(verified.stdout).results).toMatchObject([{ slug: 'greet-a-visitor', status: 'failed' }]);
  },
);
