// Preloaded where a spec imports axe and the project does not have it.
import { AXE_PACKAGE } from '../../flow/probe.ts';
import { borrow } from './borrow.ts';

borrow(AXE_PACKAGE);
