import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { App } from '../types.ts';
import { words } from '../words/node-red.ts';
import { installed, serve } from './serve.ts';

const FLOWS = [
  { id: 'orders', type: 'tab', label: 'Orders' },
  { id: 'billing', type: 'tab', label: 'Billing' },
  { id: 'tick', type: 'inject', z: 'orders', name: 'Tick', x: 140, y: 80, wires: [[]] },
];

function prepare(folder: string, port: number): string[] {
  const settings = {
    uiHost: '127.0.0.1',
    uiPort: port,
    flowFile: 'flows.json',
    credentialSecret: false,
    telemetry: { enabled: false, updateNotification: false },
    externalModules: { palette: { allowInstall: false } },
    editorTheme: { tours: false, palette: { catalogues: [] }, projects: { enabled: false } },
  };
  writeFileSync(join(folder, 'settings.json'), JSON.stringify(settings));
  writeFileSync(join(folder, 'flows.json'), JSON.stringify(FLOWS));
  return [installed('node-red/red.js'), '--userDir', folder, '--settings', join(folder, 'settings.json')];
}

export const app: App = {
  start: () => serve(prepare),
  words,
  data: '#red-ui-workspace-tabs li, .red-ui-treeList-label, .red-ui-palette-node',
  purposeClass: /^(fa-|red-ui-(info-outline-item-control|editableList-item)-)/,
  rows: '.red-ui-editableList-list > li, .red-ui-treeList-label, .red-ui-palette-node',
  screens: {
    async workspace(page) {
      await page.goto('/');
      await page.locator('#tick').waitFor();
      await page.locator('#red-ui-loading-progress').waitFor({ state: 'hidden' });
    },
    async menu(page) {
      await page.locator('#red-ui-header-button-sidemenu').click();
      await page.locator('#menu-item-import').waitFor();
    },
    async export(page) {
      await page.locator('#menu-item-export').click();
      await page.locator('#red-ui-clipboard-dialog-cancel').waitFor();
    },
    async settings(page) {
      await page.locator('#red-ui-clipboard-dialog-cancel').click();
      await page.locator('#red-ui-header-button-sidemenu').click();
      await page.locator('#menu-item-user-settings').click();
      await page.locator('#user-settings-view-grid-size').hover();
    },
    async 'node-form'(page) {
      await page.locator('#node-dialog-ok').click();
      await page.locator('.red-ui-tray').waitFor({ state: 'detached' });
      await page.locator('#tick').dblclick();
      await page.locator('#node-input-name').hover();
    },
  },
};
