import type { Wording } from '../types.ts';

export const words: Record<string, Wording> = {
  deploy: [
    ['Deploy flows', 'Publish', 'Go live', 'DEPLOY'],
    ['Deploy to staging', 'Restart', 'Validate'],
  ],
  'filter nodes': [
    ['Filter nodes', 'Search the palette', 'filter'],
    ['filter subflows', 'install a node'],
  ],
  'search flows': [
    ['Find in flows', 'Search', 'Search all flows'],
    ['Search help', 'Replace in flows'],
  ],
  common: [
    ['Common', 'basics', 'common nodes'],
    ['custom', 'dashboard'],
  ],
  function: [
    ['Function', 'logic', 'functions'],
    ['analysis', 'location'],
  ],
  network: [
    ['Network', 'networking', 'connectivity'],
    ['social', 'hardware'],
  ],
  sequence: [
    ['Sequence', 'sequences', 'batching'],
    ['schedule', 'queue'],
  ],
  parser: [
    ['Parser', 'parsers', 'formats'],
    ['printer', 'validator'],
  ],
  storage: [
    ['Storage', 'files', 'file storage'],
    ['security', 'cloud'],
  ],
  info: [
    ['Info', 'information', 'details'],
    ['help', 'history'],
  ],
  edit: [
    ['Editing', 'Edit selection', 'EDIT'],
    ['Audit', 'Projects'],
  ],
  view: [
    ['Display', 'View options', 'Appearance'],
    ['Preview', 'Window'],
  ],
  arrange: [
    ['Align', 'Arrange nodes', 'Layout'],
    ['Archive', 'Analyse'],
  ],
  import: [
    ['Import flows', 'Import…', 'Load from file'],
    ['Import palette', 'Sync'],
  ],
  export: [
    ['Export flows', 'Export…', 'Save to file'],
    ['Export logs', 'Print'],
  ],
  'configuration nodes': [
    ['Config nodes', 'Configuration Nodes', 'Shared settings'],
    ['Disabled nodes', 'Configuration files'],
  ],
  flows: [
    ['Tabs', 'Manage flows', 'Flow'],
    ['Flow library', 'Logs'],
  ],
  subflows: [
    ['Sub-flows', 'Reusable flows', 'Manage subflows'],
    ['Subscriptions', 'Templates'],
  ],
  groups: [
    ['Grouping', 'Node groups', 'Group'],
    ['Users', 'Layers'],
  ],
  settings: [
    ['Preferences', 'User settings', 'Options'],
    ['Project settings', 'Statistics'],
  ],
  'keyboard shortcuts': [
    ['Shortcuts', 'Hotkeys', 'Keyboard Shortcuts'],
    ['Keyboard layout', 'Mouse gestures'],
  ],
  'node-red website': [
    ['Website', 'Visit nodered.org', 'Project home page'],
    ['Node-RED forum', 'Report a bug'],
  ],
  'selected nodes': [
    ['selection', 'Selected nodes', 'only selected nodes'],
    ['selected groups', 'changed nodes'],
  ],
  'current flow': [
    ['this flow', 'Current flow', 'active tab'],
    ['current subflow', 'previous flow'],
  ],
  'all flows': [
    ['everything', 'All flows', 'all open flows'],
    ['all subflows', 'disabled flows'],
  ],
  compact: [
    ['minified', 'Compact', 'compact JSON'],
    ['compressed', 'encrypted'],
  ],
  formatted: [
    ['pretty', 'Formatted', 'indented'],
    ['annotated', 'YAML'],
  ],
  clipboard: [
    ['Copy', 'To clipboard', 'CLIPBOARD'],
    ['Cloud', 'Email'],
  ],
  local: [
    ['Local library', 'Library', 'On this device'],
    ['Remote', 'Examples'],
  ],
  'export nodes': [
    ['Nodes', 'Nodes to export', 'Export Nodes'],
    ['Export credentials', 'Export history'],
  ],
  json: [
    ['Raw JSON', 'Source', 'JSON preview'],
    ['YAML', 'JSON schema'],
  ],
  cancel: [
    ['Discard', 'Never mind', 'Cancel changes', 'CANCEL'],
    ['Reset', 'Cancel deployment', 'Back up'],
  ],
  download: [
    ['Download file', 'Save as file', 'Download JSON'],
    ['Upload', 'Download logs', 'Print'],
  ],
  'copy to clipboard': [
    ['Copy', 'Copy JSON', 'Copy to Clipboard'],
    ['Copy to library', 'Copy link', 'Cut to clipboard'],
  ],
  close: [
    ['Done', 'Close settings', 'Dismiss'],
    ['Reset', 'Close project'],
  ],
  keyboard: [
    ['Shortcuts', 'Keyboard shortcuts', 'Keys'],
    ['Mouse', 'Palette'],
  ],
  environment: [
    ['Environment variables', 'Variables', 'Env'],
    ['Experiments', 'Deployment'],
  ],
  language: [
    ['Editor language', 'Display language', 'Locale'],
    ['Theme', 'Spelling language'],
  ],
  'restore zoom level on load': [
    ['Remember zoom level', 'Restore zoom', 'Restore the zoom level on start'],
    ['Reset zoom level on deploy', 'Restore open tabs on load'],
  ],
  'restore scroll position on load': [
    ['Remember scroll position', 'Restore scroll position'],
    ['Restore selection on load', 'Lock scroll position'],
  ],
  'show grid': [
    ['Display grid', 'Show the grid', 'Grid lines'],
    ['Show rulers', 'Show guides'],
  ],
  'snap to grid': [
    ['Align to grid', 'Snap nodes to grid', 'Snapping'],
    ['Snap to nodes', 'Print grid'],
  ],
  'grid size': [
    ['Grid spacing', 'Grid size (px)', 'Cell size'],
    ['Font size', 'Grid opacity'],
  ],
  'show node status': [
    ['Display node status', 'Node status', 'Show status under nodes'],
    ['Show node errors', 'Show flow status'],
  ],
  'show node information icon': [
    ['Show info icon', 'Mark documented nodes'],
    ['Show node warning icon', 'Show node ids'],
  ],
  'show label of newly added nodes': [
    ['Label new nodes', 'Show labels on new nodes'],
    ['Show ports of newly added nodes', 'Select newly added nodes'],
  ],
  'show tips': [
    ['Display tips', 'Show tips in the sidebar', 'Hints'],
    ['Show tooltips', 'Show news'],
  ],
  'show guided tours for new versions': [
    ['Show guided tours', 'Offer a tour after updates'],
    ['Show release notes for new versions', 'Install new versions'],
  ],
  documentation: [
    ['docs', 'telemetry documentation', 'user guide'],
    ['privacy policy', 'forum'],
  ],
  delete: [
    ['Delete node', 'Remove', 'DELETE'],
    ['Disable', 'Duplicate', 'Delete all'],
  ],
  done: [
    ['Save', 'Apply changes', 'OK', 'Done editing'],
    ['Deploy now', 'Save as template', 'Test'],
  ],
  properties: [
    ['Node properties', 'Settings', 'General'],
    ['Permissions', 'Ports'],
  ],
  name: [
    ['Node name', 'Label', 'Display name'],
    ['Namespace', 'Topic', 'Owner name'],
  ],
  add: [
    ['Add', 'add property', 'new'],
    ['add all', 'import'],
  ],
  'inject now': [
    ['Inject now', 'trigger', 'send once'],
    ['inject later', 'clear now'],
  ],
  enabled: [
    ['Active', 'Node enabled', 'On'],
    ['Locked', 'Logged'],
  ],
  'show more': [
    ['more', 'Show more', 'expand'],
    ['show source', 'show usage'],
  ],
};
