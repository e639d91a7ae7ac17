import { readFileSync } from 'node:fs';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { MANUAL_FILE, toolsManual } from '../scripts/tools-manual.ts';
import { connect } from './helpers/mcp.ts';
import { createProject } from './helpers/project.ts';

test('docs/tools.md is what `npm run docs` writes', () => {
  expect(readFileSync(MANUAL_FILE, 'utf8').replaceAll('\r\n', '\n')).toBe(toolsManual());
});

test('the tool list costs at most 1,400 tokens', async () => {
  const { client } = await connect(createProject().root);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['browser_act', 'crystallize_spec']));
  const listed = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  expect(countTokens(JSON.stringify(listed))).toBeLessThanOrEqual(1400);
});

test('test_app takes an optional scope, and an unknown tool is told the known ones', async () => {
  const { client, call } = await connect(createProject().root);
  const prompt = async (args) =>
    (await client.getPrompt({ name: 'test_app', arguments: args })).messages[0].content.text;
  expect(client.getServerVersion().name).toBe('hover');
  expect(await prompt({ scope: 'returns' })).toContain('this part of the app with specs: returns');
  expect(await prompt({})).toContain('the main flows');
  await expect(call('browser_click')).rejects.toThrow(/There is no browser_click.*browser_act/);
});
