import type { Scenario } from '../types.ts';
import { editTrial } from './edit-row.ts';

export const scenario: Scenario = { name: 'Edit row 37 of 2,000', start: () => editTrial(2000) };
