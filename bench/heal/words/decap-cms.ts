import type { Wording } from '../types.ts';

export const words: Record<string, Wording> = {
  contents: [
    ['Content', 'Entries', 'All content'],
    ['Comments', 'Workflow'],
  ],
  media: [
    ['Media library', 'Assets', 'Files'],
    ['Menus', 'Social media'],
  ],
  'quick add': [
    ['New', 'Quick Add', 'Add an entry', 'Create'],
    ['Quick edit', 'Quick links'],
  ],
  'test backend ↗': [
    ['Test backend ↗', 'About the test backend'],
    ['Live site ↗', 'Test results ↗'],
  ],
  'account options dropdown': [
    ['Account options', 'User menu', 'Open account menu'],
    ['Language options dropdown', 'Notifications'],
  ],
  'search all': [
    ['Search', 'Search all collections', 'Find entries'],
    ['Search media', 'Filter by author'],
  ],
  posts: [
    ['Blog posts', 'Articles', 'All posts'],
    ['Pages', 'Podcasts'],
  ],
  authors: [
    ['Writers', 'Post authors', 'People'],
    ['Editors', 'Categories'],
  ],
  'create entry of type post': [
    ['New Post', 'Create a post', 'Write a post'],
    ['Import entries of type Post', 'Create entry of type Page'],
  ],
  'list view option': [
    ['List view', 'Show as list', 'Rows'],
    ['Calendar view option', 'Table view option'],
  ],
  'grid view option': [
    ['Grid view', 'Show as grid', 'Cards'],
    ['Board view option', 'Map view option'],
  ],
  'sort by': [
    ['Sort', 'Order by', 'Sort entries by'],
    ['Filter by', 'Group by'],
  ],
  post: [
    ['New post', 'Blog post', 'Article'],
    ['Page', 'Podcast'],
  ],
  author: [
    ['New author', 'Writer', 'Author profile'],
    ['Editor', 'Category'],
  ],
  close: [
    ['Close dialog', 'Dismiss', 'Close media library'],
    ['Minimise', 'Full screen'],
  ],
  upload: [
    ['Upload file', 'Add media', 'Upload new'],
    ['Download', 'Upload from URL'],
  ],
  published: [
    ['Live', 'Published entry', 'PUBLISHED'],
    ['Scheduled', 'Unpublish'],
  ],
  'delete entry': [
    ['Delete', 'Remove entry', 'Delete this post', 'Move to bin'],
    ['Archive entry', 'Duplicate entry', 'Delete draft'],
  ],
  'check for preview': [
    ['Check for preview', 'Refresh preview status', 'Look for a preview'],
    ['Check for updates', 'Check spelling'],
  ],
  'toggle preview': [
    ['Preview', 'Show or hide preview', 'Toggle preview pane'],
    ['Toggle comments', 'Toggle full screen'],
  ],
  'sync scrolling': [
    ['Scroll together', 'Sync scroll', 'Synchronise scrolling'],
    ['Sync translations', 'Lock editing'],
  ],
  title: [
    ['Post title', 'Headline', 'Title *'],
    ['Subtitle', 'SEO title', 'Slug'],
  ],
  summary: [
    ['Excerpt', 'Short summary', 'Teaser'],
    ['Notes', 'Summary for search engines'],
  ],
  featured: [
    ['Featured post', 'Highlight', 'Show on home page'],
    ['Archived', 'Sponsored'],
  ],
  bold: [
    ['Bold text', 'Strong', 'Bold (Ctrl+B)'],
    ['Underline', 'Highlight'],
  ],
  italic: [
    ['Italics', 'Emphasis', 'Italic (Ctrl+I)'],
    ['Superscript', 'Small caps'],
  ],
  strikethrough: [
    ['Strike', 'Cross out', 'Strike-through'],
    ['Subscript', 'Clear formatting'],
  ],
  code: [
    ['Inline code', 'Monospace', 'Format as code'],
    ['Code block', 'Formula'],
  ],
  link: [
    ['Insert link', 'Hyperlink', 'Add a link'],
    ['Unlink', 'Anchor'],
  ],
  headings: [
    ['Heading', 'Heading level', 'Text style'],
    ['Fonts', 'Footnotes'],
  ],
  quote: [
    ['Block quote', 'Quotation', 'Insert quote'],
    ['Callout', 'Divider'],
  ],
  'bulleted list': [
    ['Bullet list', 'Bulleted list', 'Unordered list'],
    ['Task List', 'Definition List'],
  ],
  'numbered list': [
    ['Ordered list', 'Numbered list', 'Numbering'],
    ['Nested List', 'Line Numbers'],
  ],
  'add component': [
    ['Insert component', 'Add block', 'Insert'],
    ['Add Comment', 'Remove Component'],
  ],
};
