import type { Wording } from '../types.ts';

export const words: Record<string, Wording> = {
  more: [
    ['More', 'actions', 'more options'],
    ['move', 'share'],
  ],
  'more actions': [
    ['More', 'Other actions', 'Show more actions'],
    ['Recent actions', 'Share'],
  ],
  edit: [
    ['Edit', 'modify', 'edit tiddler'],
    ['edit copy', 'view source'],
  ],
  'edit this tiddler': [
    ['Edit', 'Edit this note', 'Make changes'],
    ['Rename this tiddler', 'Edit the template'],
  ],
  close: [
    ['Close', 'dismiss', 'close tiddler'],
    ['pin', 'minimise'],
  ],
  'close this tiddler': [
    ['Close', 'Close this note', 'Remove from the story'],
    ['Pin this tiddler', 'Archive this tiddler'],
  ],
  'close all': [
    ['Close all', 'close everything', 'clear story'],
    ['fold all', 'save all'],
  ],
  'close others': [
    ['Close others', 'close the rest', 'keep only this'],
    ['close below', 'fold others'],
  ],
  'new tiddler': [
    ['New tiddler', 'new note', 'create', 'add tiddler'],
    ['new folder', 'random tiddler'],
  ],
  'create a new tiddler': [
    ['New tiddler', 'Create a note', 'Add a tiddler'],
    ['Create a new template', 'Import a tiddler'],
  ],
  'control panel': [
    ['settings', 'Control Panel', 'preferences'],
    ['control keys', 'admin log'],
  ],
  'open control panel': [
    ['Settings', 'Open settings', 'Control panel'],
    ['Open plugin library', 'Open help panel'],
  ],
  'advanced search': [
    ['Advanced search', 'more search options', 'power search'],
    ['saved searches', 'advanced replace'],
  ],
  'save changes': [
    ['save', 'Save changes', 'save wiki'],
    ['discard changes', 'save as copy'],
  ],
  info: [
    ['Info', 'details', 'tiddler info'],
    ['history', 'statistics'],
  ],
  'new here': [
    ['New here', 'new child tiddler', 'add tagged tiddler'],
    ['move here', 'new task here'],
  ],
  'new journal here': [
    ['New journal here', 'add journal entry here'],
    ['new event here', 'open journal'],
  ],
  'new journal': [
    ['New journal', 'journal entry', 'new journal entry'],
    ['new event', 'open journal'],
  ],
  'new image': [
    ['New image', 'new drawing', 'add image'],
    ['new audio', 'find image'],
  ],
  clone: [
    ['duplicate', 'Clone', 'make a copy'],
    ['merge', 'clone to other wiki'],
  ],
  'export tiddler': [
    ['export', 'Export tiddler', 'download tiddler'],
    ['export tags', 'print tiddler'],
  ],
  'export all': [
    ['export everything', 'Export all', 'download all tiddlers'],
    ['export settings', 'delete all'],
  ],
  import: [
    ['Import', 'import files', 'upload'],
    ['import settings', 'sync'],
  ],
  delete: [
    ['Delete', 'remove', 'delete tiddler', 'move to bin'],
    ['archive', 'delete draft history'],
  ],
  'delete this tiddler': [
    ['Delete', 'Remove this tiddler', 'Delete this note'],
    ['Archive this tiddler', 'Lock this tiddler'],
  ],
  permalink: [
    ['Permalink', 'copy link', 'link to this'],
    ['backlinks', 'short link'],
  ],
  permaview: [
    ['Permaview', 'link to this view'],
    ['preview', 'print view'],
  ],
  'open in new window': [
    ['Open in new window', 'pop out', 'new window'],
    ['open in sidebar', 'open in editor'],
  ],
  'fold tiddler': [
    ['fold', 'collapse tiddler', 'Fold tiddler'],
    ['lock tiddler', 'flag tiddler'],
  ],
  'fold all': [
    ['Fold all', 'collapse all'],
    ['lock all', 'fold others'],
  ],
  'unfold all': [
    ['Unfold all', 'expand all'],
    ['unlock all', 'unfold others'],
  ],
  cancel: [
    ['Cancel', 'discard', 'discard changes'],
    ['reset', 'undo'],
  ],
  'discard changes to this tiddler': [
    ['Discard changes', 'Cancel editing'],
    ['Compare changes to this tiddler', 'Revert this tiddler'],
  ],
  ok: [
    ['save', 'OK', 'done', 'confirm'],
    ['save as draft', 'publish'],
  ],
  'confirm changes to this tiddler': [
    ['Save changes', 'Save this tiddler'],
    ['Review changes to this tiddler', 'Save a copy'],
  ],
  'hide sidebar': [
    ['Hide sidebar', 'collapse sidebar', 'close side panel'],
    ['pin sidebar', 'hide toolbar'],
  ],
  'full-screen': [
    ['full screen', 'Fullscreen', 'enter full screen'],
    ['split-screen', 'screenshot'],
  ],
  encryption: [
    ['password', 'set password', 'Encryption'],
    ['compression', 'permissions'],
  ],
  'story view': [
    ['Story view', 'story layout', 'visualisation'],
    ['story order', 'tree view'],
  ],
  timestamps: [
    ['Timestamps', 'record dates'],
    ['time zones', 'signatures'],
  ],
  'apply bold formatting to selection': [
    ['Bold', 'Make the selection bold'],
    ['Apply highlighting to selection', 'Apply small caps to selection'],
  ],
  'apply italic formatting to selection': [
    ['Italic', 'Make the selection italic'],
    ['Apply colour to selection', 'Remove formatting from selection'],
  ],
  'apply strikethrough formatting to selection': [
    ['Strikethrough', 'Strike out the selection'],
    ['Apply spoiler formatting to selection', 'Delete selection'],
  ],
  'apply underline formatting to selection': [
    ['Underline', 'Underline the selection'],
    ['Apply overline formatting to selection', 'Clear selection'],
  ],
  'apply superscript formatting to selection': [
    ['Superscript', 'Format as superscript'],
    ['Apply footnote formatting to selection', 'Apply upper case to selection'],
  ],
  'apply subscript formatting to selection': [
    ['Subscript', 'Format as subscript'],
    ['Apply formula formatting to selection', 'Apply lower case to selection'],
  ],
  'apply monospaced character formatting to selection': [
    ['Inline code', 'Apply monospaced formatting'],
    ['Apply keyboard formatting to selection', 'Insert a special character'],
  ],
  'apply monospaced block formatting to lines containing selection': [
    ['Code block', 'Apply monospaced block formatting'],
    ['Indent lines containing selection', 'Insert a table'],
  ],
  'apply quoted text formatting to lines containing selection': [
    ['Quote', 'Format the selected lines as a quotation'],
    ['Apply centred text formatting to lines containing selection', 'Insert a citation'],
  ],
  'apply bulleted list formatting to lines containing selection': [
    ['Bulleted list', 'Apply bulleted list formatting'],
    ['Apply task list formatting to lines containing selection', 'Sort lines'],
  ],
  'apply numbered list formatting to lines containing selection': [
    ['Numbered list', 'Apply numbered list formatting'],
    ['Apply definition list formatting to lines containing selection', 'Join lines'],
  ],
  'create wikitext link': [
    ['Insert link', 'Create a link'],
    ['Create wikitext table', 'Remove link'],
  ],
  'insert picture': [
    ['Insert image', 'Add a picture'],
    ['Insert video', 'Insert diagram'],
  ],
  'insert a preconfigured snippet of text': [
    ['Insert snippet', 'Insert a saved snippet of text'],
    ['Insert the date', 'Save the selection as a snippet'],
  ],
  'excise the selected text into a new tiddler': [
    ['Move the selected text into a new tiddler', 'Excise'],
    ['Copy the selected text to the clipboard', 'Translate the selected text'],
  ],
  'choose the height of the text editor': [
    ['Editor height', 'Set the height of the editor'],
    ['Choose the font of the text editor', 'Choose the spelling language'],
  ],
  'choose preview type': [
    ['Preview type', 'Select the kind of preview'],
    ['Choose content type', 'Choose editor theme'],
  ],
  'show preview pane': [
    ['Show preview', 'Open the preview', 'Preview'],
    ['Show outline pane', 'Show revisions'],
  ],
  home: [
    ['Home', 'start page', 'go home'],
    ['help', 'homework'],
  ],
  refresh: [
    ['reload', 'Refresh', 'refresh wiki'],
    ['reset', 'repair'],
  ],
  'print page': [
    ['print', 'Print page', 'print this page'],
    ['print settings', 'share page'],
  ],
  'tag manager': [
    ['Tag manager', 'manage tags', 'tags'],
    ['task manager', 'tag cloud'],
  ],
  'tiddler manager': [
    ['Tiddler manager', 'manage tiddlers'],
    ['plugin manager', 'tiddler history'],
  ],
  language: [
    ['Language', 'change language', 'locale'],
    ['spelling', 'time zone'],
  ],
  palette: [
    ['Palette', 'colours', 'colour palette'],
    ['fonts', 'paste'],
  ],
  theme: [
    ['Theme', 'choose theme', 'skin'],
    ['icons', 'theme editor'],
  ],
  layout: [
    ['Layout', 'page layout', 'switch layout'],
    ['logout', 'zoom'],
  ],
  open: [
    ['Opened', 'Open tiddlers', 'Current'],
    ['Pinned', 'Drafts'],
  ],
  recent: [
    ['Recently changed', 'Latest', 'History'],
    ['Related', 'Popular'],
  ],
  tools: [
    ['Toolbox', 'Page tools', 'Utilities'],
    ['Tasks', 'Tutorials'],
  ],
  basics: [
    ['General', 'Basic settings', 'Essentials'],
    ['Backups', 'Advanced'],
  ],
  appearance: [
    ['Look and feel', 'Display', 'Appearance settings'],
    ['Accessibility', 'Account'],
  ],
  settings: [
    ['Preferences', 'Options', 'General settings'],
    ['Security', 'Statistics'],
  ],
  saving: [
    ['Save options', 'Storage', 'Savers'],
    ['Sharing', 'Syncing'],
  ],
  plugins: [
    ['Extensions', 'Add-ons', 'Installed plugins'],
    ['Macros', 'Plugin updates'],
  ],
  'keyboard shortcuts': [
    ['Shortcuts', 'Keyboard shortcuts', 'Hotkeys'],
    ['Keyboard Layout', 'Mouse Gestures'],
  ],
  bold: [
    ['Bold', 'strong', 'bold text'],
    ['highlight', 'box'],
  ],
  italic: [
    ['Italic', 'emphasis', 'italics'],
    ['small caps', 'indent'],
  ],
  link: [
    ['Link', 'insert link', 'wiki link'],
    ['unlink', 'anchor'],
  ],
  preview: [
    ['Preview', 'show preview', 'live preview'],
    ['review', 'present'],
  ],
  add: [
    ['Add', 'add new', 'insert'],
    ['add all', 'remove'],
  ],
  'tag name': [
    ['Tag name', 'add a tag', 'tag'],
    ['tag colour', 'alias'],
  ],
  'field name': [
    ['Field name', 'name', 'new field'],
    ['field type', 'file name'],
  ],
  'field value': [
    ['Field value', 'value', 'content'],
    ['field hint', 'default value'],
  ],
};
