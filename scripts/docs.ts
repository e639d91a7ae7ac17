import { writeFileSync } from 'node:fs';
import { publishedSchema } from '../src/plugins/manifest-schema.ts';
import { MANUAL_FILE, toolsManual } from './tools-manual.ts';

writeFileSync(MANUAL_FILE, toolsManual());
writeFileSync('schema/plugin.json', `${JSON.stringify(publishedSchema(), null, 2)}\n`);
