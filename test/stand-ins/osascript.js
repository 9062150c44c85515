#!/usr/bin/env node
// Stands in for `osascript -l JavaScript`: runs the script on standard input against a dialog that records what it
// was given in STAND_IN_RECORD, and on which the button STAND_IN_BUTTON is pressed.
import { writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { runInNewContext } from 'node:vm';

if (process.argv.slice(2).join(' ') !== '-l JavaScript') process.exit(2);
const app = {
  displayDialog(message, options) {
    if (!app.includeStandardAdditions || options.buttons.length > 3) throw new Error('Message not understood.');
    writeFileSync(process.env.STAND_IN_RECORD, JSON.stringify({ message, ...options }));
    if (!options.buttons.includes(process.env.STAND_IN_BUTTON)) throw new Error('User canceled.');
    return { buttonReturned: process.env.STAND_IN_BUTTON };
  },
};
console.log(runInNewContext(await text(process.stdin), { Application: { currentApplication: () => app } }));
