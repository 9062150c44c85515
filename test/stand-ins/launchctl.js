#!/usr/bin/env node
// Stands in for launchctl. `bootout` returns while the job is still there, and a `bootstrap` in that time gives error 5.
// It keeps its state in the file that STAND_IN_STATE names. With STAND_IN_NO_GUI set, there is no GUI login.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const LOOKS_UNTIL_GONE = 3;
const file = process.env.STAND_IN_STATE;
const state = existsSync(file)
  ? JSON.parse(readFileSync(file, 'utf8'))
  : { calls: [], job: 'absent', isEnabled: false };
const [command, target, plist] = process.argv.slice(2);

const commands = {
  enable() {
    state.isEnabled = true;
    return 0;
  },
  bootstrap() {
    if (state.job !== 'absent' || !state.isEnabled || !existsSync(plist)) return 5;
    state.job = 'loaded';
    return 0;
  },
  bootout() {
    if (state.job === 'absent') return 3;
    Object.assign(state, { job: 'leaving', looks: 0 });
    return 0;
  },
  print() {
    if (state.job === 'leaving' && ++state.looks > LOOKS_UNTIL_GONE) state.job = 'absent';
    return state.job === 'absent' ? 113 : 0;
  },
};

const isOwnDomain = target?.split('/', 2).join('/') === `gui/${process.getuid()}`;
process.exitCode = process.env.STAND_IN_NO_GUI || !isOwnDomain ? 125 : (commands[command]?.() ?? 64);
state.calls.push(command);
writeFileSync(file, JSON.stringify(state));
