#!/usr/bin/env node
// CommonJS, since Node's loader for modules takes longer to start than a call takes.
require('../dist/quick.cjs')
  .answerQuickly(process.argv.slice(2))
  .then(async (isAnswered) => isAnswered || (await import('../dist/main.js')).main(process.argv));
