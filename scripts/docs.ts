import { writeFileSync } from 'node:fs';
import { MANUAL_FILE, toolsManual } from './tools-manual.ts';

writeFileSync(MANUAL_FILE, toolsManual());
