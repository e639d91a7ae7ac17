import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { HoverError } from '../../project/errors.ts';
import { packageRoot, shippedFile } from '../../project/shipped.ts';
import { readPackage } from '../dependencies.ts';
import { API_LEVEL } from '../manifest.ts';
import { pluginName } from '../manifest-schema.ts';

const json = (value: object) => `${JSON.stringify(value, null, 2)}\n`;

/** Writes a plugin that installs, builds and passes its test as it is, and gives its folder. */
export function scaffold(given: string): string {
  const name = /^@[^/]+\/[^/]+$/.test(given) ? given : basename(resolve(given));
  if (!pluginName.safeParse(name).success || /[A-Z]|^_/.test(name))
    throw new HoverError(
      `"${name}" cannot be a package's name. Use lower-case letters, digits and "-", as in my-plugin.`,
    );
  const folder = resolve(name.startsWith('@') ? basename(name) : given);
  if (existsSync(folder) && !(statSync(folder).isDirectory() && readdirSync(folder).every((file) => file === '.git')))
    throw new HoverError(`${folder} exists and is not an empty folder. Choose another name.`);
  for (const [file, text] of Object.entries(filesFor(name))) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  }
  return folder;
}

function filesFor(name: string): Record<string, string> {
  const { dependencies = {}, devDependencies = {} } = readPackage(packageRoot);
  const tool = `${basename(name)
    .replace(/^weavetab-plugin-/, '')
    .replace(/\W+/g, '_')
    .slice(0, 50)}_count`;
  const description = 'Counts the elements on the page that match a CSS selector.';
  return {
    'package.json': json({
      name,
      version: '0.1.0',
      description,
      type: 'module',
      exports: './dist/index.js',
      files: ['dist', 'weavetab.json'],
      scripts: { build: 'tsc', test: 'tsc && node --test', prepack: 'tsc' },
      dependencies: { zod: dependencies.zod },
      devDependencies: {
        '@types/node': devDependencies['@types/node'],
        '@weavetab/sdk': `file:${shippedFile('sdk').split(sep).join('/')}`,
        typescript: devDependencies.typescript,
      },
    }),
    'weavetab.json': json({
      $schema: './node_modules/@weavetab/sdk/plugin.json',
      name,
      version: '0.1.0',
      description,
      entry: 'dist/index.js',
      engines: { weavetab: `^${API_LEVEL}`, node: '>=20' },
      permissions: {
        tools: { add: true, reason: `Adds the ${tool} tool` },
        cdp: { evaluate: true, reason: 'Counts elements in the page' },
        extension: { hud: true, reason: 'Shows the count on the page' },
      },
      tools: [{ name: tool, description }],
    }),
    'tsconfig.json': json({
      compilerOptions: {
        target: 'es2023',
        module: 'nodenext',
        types: ['node'],
        strict: true,
        skipLibCheck: true,
        rootDir: 'src',
        outDir: 'dist',
      },
      include: ['src'],
    }),
    '.gitignore': 'node_modules\ndist\n',
    'src/index.ts': `import { definePlugin } from '@weavetab/sdk';
import { z } from 'zod';

export default definePlugin({
  name: '${name}',
  defaultConfig: { showThoughts: true },

  onLoad(ctx) {
    ctx.mcp.registerTool({
      name: '${tool}',
      description: '${description}',
      schema: z.object({ selector: z.string().min(1) }),
      async handler({ selector }, session) {
        const count = await session.tab.evaluate((css) => document.querySelectorAll(css).length, selector);
        if (ctx.config.showThoughts) await ctx.extension.showThought(session, \`\${count} × \${selector}\`);
        return { selector, count };
      },
    });
  },
});
`,
    'test/plugin.test.js': `import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { testPlugin } from '@weavetab/sdk/testing';

test('counts what matches on the page', async (t) => {
  const app = createServer((_, response) => response.setHeader('content-type', 'text/html').end('<li>One<li>Two'));
  await once(app.listen(0, '127.0.0.1'), 'listening');
  t.after(() => app.close());
  const host = await testPlugin(new URL('..', import.meta.url));
  t.after(() => host.close());

  await host.call('browser_navigate', { url: \`http://127.0.0.1:\${app.address().port}\` });
  const reply = await host.call('${tool}', { selector: 'li' });
  assert.equal(reply.text, '{"selector":"li","count":2}');
});
`,
    'README.md': `# ${name}

A tool plugin for Hoverweave.

\`\`\`sh
npm install
npm test                # builds, then runs the plugin in the real host and a browser
weavetab plugin add .   # links this folder
\`\`\`

Declare what the plugin does under \`permissions\` in \`weavetab.json\`. What is missing there is denied.

\`@weavetab/sdk\` in \`package.json\` points at the Hoverweave that made this folder, so others who work on the plugin point it at theirs. People who only add the plugin need nothing.
`,
  };
}
