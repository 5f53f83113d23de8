import { checkProject } from '../../src/project/check/check.ts';
