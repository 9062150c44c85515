/** The command line. Each command's module loads only when it runs, which keeps the small ones quick. */

import { Command, CommanderError } from 'commander';
import { ENGINE_NAMES } from '../common/engines.ts';
import { SetupError, UsageError } from '../common/errors.ts';
import { BROWSER_NAMES } from '../protocol/owner/lending.ts';
import { VERSION } from '../system/product.ts';
import { complain } from './terminal.ts';

const JSON_OPTION = ['--json', 'print JSON'] as const;

const PROFILE_OPTION = ['--profile <name>', 'one of the profiles that you have added'] as const;

function withEngineOptions(command: Command): Command {
  return command
    .option('--port <number>', 'port on 127.0.0.1 (default: 8833; 0 takes a free one)')
    .option('--engine <name>', ENGINE_NAMES.join(', '))
    .option('--headless', 'show no window (Linux; implied when there is no display)')
    .option('--driver-path <file>', 'the WebDriver program to start')
    .option('--webdriver-url <url>', 'use a driver that runs elsewhere, such as a Selenium Grid');
}

function buildProgram(): Command {
  const program = new Command('mcp-browser')
    .description('A real WebKit browser for AI agents, served over MCP')
    .version(VERSION)
    .showHelpAfterError('Add --help to see the usage.')
    .enablePositionalOptions()
    .exitOverride();

  withEngineOptions(program.command('start').description('run the daemon in the foreground'))
    .option('--lazy', 'open the browser at the first call')
    .option('--ephemeral', 'keep no logins or history')
    .option('--allow <a,b>', 'allow these permissions for this run')
    .option('--tools <set>', 'core or all')
    .option('--rotate-token', 'make a new bearer token')
    .action(async (options) => (await import('./start.ts')).start(options));
  program
    .command('status')
    .description('show the state of the daemon')
    .option(...JSON_OPTION)
    .action(async (options) => (await import('./daemon-commands.ts')).status(options));
  program
    .command('stop')
    .description('close the browser and end the daemon')
    .action(async () => (await import('./daemon-commands.ts')).stop());
  program
    .command('token')
    .description('print the bearer token')
    .option('--rotate', 'replace it first; clients that hold the old one are cut off')
    .action(async (options) => (await import('./daemon-commands.ts')).token(options));
  program
    .command('call')
    .description('call one tool; the current tab carries over to the next call')
    .argument('[words...]')
    // The tool's schema tells how to read them, and what the help says.
    .passThroughOptions()
    .allowUnknownOption()
    .helpOption(false)
    .action(async (words) => (await import('./call.ts')).call(words));

  program
    .command('run')
    .description('run a script from a file, or a saved one')
    .argument('<script>', 'a file, or the name of a saved script')
    .argument('[arguments...]', '--key value for each of its args; --save-as <name> writes the result to a file')
    .option('--as <name>', 'keep a current tab of your own')
    .option(...JSON_OPTION)
    .passThroughOptions()
    .action(async (script, words, options) => (await import('./scripts.ts')).run(script, words, options));

  const scripts = program.command('scripts').description('list, show and remove saved scripts');
  scripts
    .command('list')
    .description('list them, with their sites')
    .option(...JSON_OPTION)
    .action(async (options) => (await import('./scripts.ts')).list(options));
  scripts
    .command('show')
    .description('print the source of one')
    .argument('<name>')
    .action(async (name) => (await import('./scripts.ts')).show(name));
  scripts
    .command('remove')
    .description('remove one')
    .argument('<name>')
    .action(async (name) => (await import('./scripts.ts')).remove(name));
  const skill = program.command('skill').description('teach a coding agent to use "call"');
  skill
    .command('install')
    .description("write a SKILL.md into clients' skills folders")
    .argument('[clients...]', 'claude, or any that "mcp-browser clients" lists')
    .option('--print', 'print it instead')
    .action(async (names, options) => (await import('./skill.ts')).install(names, options));
  skill
    .command('uninstall')
    .description('remove it')
    .argument('<clients...>')
    .action(async (names) => (await import('./skill.ts')).uninstall(names));
  program
    .command('replay')
    .description('run the steps of recordings; each stops at the first step that fails')
    .argument('<files...>')
    .option('--check', 'check the files and list their steps, and run none')
    .option(
      '--secret <placeholder=name>',
      'type this stored secret for that placeholder',
      (pair, pairs: string[] = []) => [...pairs, pair],
    )
    .option('--junit <file>', 'write a JUnit XML report')
    .action(async (files, options) => (await import('./replay.ts')).replay(files, options));
  const recordings = program.command('recordings').description('list recordings, and export them as tests');
  recordings
    .command('list')
    .description('list them, the newest first')
    .option(...JSON_OPTION)
    .action(async (options) => (await import('./recordings.ts')).list(options));
  recordings
    .command('export')
    .description('print one as a test or a script')
    .argument('<file>')
    .requiredOption('--format <name>', 'webdriverio, playwright or script')
    .action(async (file, options) => (await import('./recordings.ts')).exportTest(file, options));
  program
    .command('logs')
    .description('print the action log')
    .option('-f, --follow', 'keep printing new entries')
    .option('--tool <name>', 'only calls of this tool')
    .option('--errors', 'only calls that failed')
    .option('--since <when>', 'only from this time on: 30s, 10m, 2h, 7d or a date such as 2030-01-31')
    .option('--grep <pattern>', 'only entries that match this text or regular expression, in any case')
    .option('--json', 'print one JSON object per line')
    .action(async (options) => (await import('./logs.ts')).logs(options));
  withEngineOptions(program.command('doctor').description('check each prerequisite, and name its fix'))
    .option('--deep', 'instead, test for about a minute whether the browser behaves as assumed')
    .option('--only <a,b>', 'with --deep, run only these probes')
    .option(...JSON_OPTION)
    .action(async (options) =>
      options.deep
        ? (await import('./deep-doctor.ts')).deepDoctor(options)
        : (await import('./doctor.ts')).doctor(options),
    );

  program
    .command('open')
    .description('open the dashboard')
    .option('--print', 'print its one-time link instead')
    .option('--window', "show the browser's own window instead")
    .action(async (options) => (await import('./open.ts')).open(options));
  program
    .command('approvals')
    .description('list the calls that wait for your approval')
    .option(...JSON_OPTION)
    .action(async (options) => (await import('./approvals.ts')).list(options));
  program
    .command('approve')
    .description('let a waiting call run once')
    .argument('<id>')
    .option('--always', 'and write a rule for its site; for a page tool, for this one definition')
    .option('--ten-minutes', 'and allow acting on this sensitive site for ten minutes')
    .option('-y, --yes', 'approve without being asked')
    .action(async (id, options) => (await import('./approvals.ts')).approve(id, options));
  program
    .command('deny')
    .description('refuse a waiting call')
    .argument('<id>')
    .action(async (id) => (await import('./approvals.ts')).deny(id));

  const choosingClients = (name: string, description: string) =>
    program
      .command(name)
      .description(description)
      .argument('[clients...]', 'claude, or any that "mcp-browser clients" lists')
      .option('--all', 'every client that is installed')
      .option('--config <file>', "patch this file in place of the client's usual one")
      .option('--dry-run', 'show the change as a diff, and write nothing');
  choosingClients('register', "add mcp-browser to clients' config files")
    .option('--stdio', 'connect through "mcp-browser stdio", with no token in the file')
    .option('--print', 'print a snippet, for any other client')
    .action(async (names, options) => (await import('./register.ts')).register(names, options));
  choosingClients('unregister', "take mcp-browser out of clients' config files").action(async (names, options) =>
    (await import('./register.ts')).unregister(names, options),
  );
  program
    .command('clients')
    .description('list the known clients, and entries that are out of date')
    .option(...JSON_OPTION)
    .action(async (options) => (await import('./register.ts')).clients(options));
  program
    .command('stdio')
    .description('serve MCP over stdio, bridged to the daemon; starts one if none runs')
    .action(async () => (await import('./stdio.ts')).stdio());

  const service = program.command('service').description('start at login');
  const managed = (name: 'install' | 'uninstall' | 'status', description: string) =>
    service
      .command(name)
      .description(description)
      .option('--manager <kind>', "launchd or systemd (default: this system's)")
      .action(async (options) => (await import('./service.ts'))[name](options));
  managed('install', 'run "start --lazy" now and at every login').option(
    '--print',
    'show the file, and install nothing',
  );
  managed('uninstall', 'stop the service and remove it');
  managed('status', 'show whether it is installed and loaded').option(...JSON_OPTION);

  const cookies = program.command('cookies').description('bring in, list and forget saved logins');
  cookies
    .command('import')
    .description('take a login from your everyday browser, or from an exported file')
    .argument('[file]', "a Netscape cookies.txt, a browser extension's JSON or a Playwright storage state")
    .option('--from <browser>', BROWSER_NAMES.join(', '))
    .option('--domain <domains...>', 'only these domains and their subdomains; --from needs it')
    .option('--browser-profile <name>', "that browser's profile (default: the one used last)")
    .option(...PROFILE_OPTION)
    .option('-y, --yes', 'lend the login without being asked')
    .option(...JSON_OPTION)
    .action(async (file, options) => (await import('./cookies.ts')).importLogins(file, options));
  cookies
    .command('browsers')
    .description('list the installed browsers and their profiles')
    .option(...JSON_OPTION)
    .action(async (options) => (await import('./cookies.ts')).browsers(options));
  cookies
    .command('list')
    .description('list the sites with a saved login')
    .option(...PROFILE_OPTION)
    .option(...JSON_OPTION)
    .action(async (options) => (await import('./cookies.ts')).list(options));
  cookies
    .command('forget')
    .description("remove a site's saved login")
    .argument('<site>')
    .option(...PROFILE_OPTION)
    .action(async (site, options) => (await import('./cookies.ts')).forget(site, options));

  const profiles = program.command('profiles').description('keep identities that have logins of their own');
  profiles
    .command('add')
    .description('save the logins of this profile')
    .argument('<name>')
    .action(async (name) => (await import('./profiles.ts')).add(name));
  profiles
    .command('list')
    .description('list the added ones, and those that are open')
    .option(...JSON_OPTION)
    .action(async (options) => (await import('./profiles.ts')).list(options));
  profiles
    .command('remove')
    .description('close its tabs, and delete its logins')
    .argument('<name>')
    .action(async (name) => (await import('./profiles.ts')).remove(name));

  const secrets = program.command('secrets').description('store passwords that agents use by name');
  secrets
    .command('set')
    .description('store one, from a hidden prompt or standard input')
    .argument('<name>')
    .requiredOption('--site <sites...>', 'where it may be typed')
    .option('--totp', 'the value is a seed for one-time codes: base32, or an otpauth:// URI')
    .option('--command <line>', 'store no value, and run this command at each use')
    .option('-y, --yes', 'work without a terminal')
    // They are refused by the command itself, in words that do not repeat them.
    .allowExcessArguments()
    .action(async (name, options, { args }) => (await import('./secrets.ts')).set(name, args.slice(1), options));
  secrets
    .command('list')
    .description('list their names, kinds and sites')
    .option(...JSON_OPTION)
    .action(async (options) => (await import('./secrets.ts')).list(options));
  secrets
    .command('remove')
    .description('remove one')
    .argument('<name>')
    .action(async (name) => (await import('./secrets.ts')).remove(name));

  const bookmarks = program.command('bookmarks').description('import, export and list bookmarks');
  bookmarks
    .command('import')
    .description("add the bookmarks of an HTML export, Chrome's JSON or Safari's plist")
    .argument('[file]')
    .option('--from <browser>', 'find the file of safari or chrome')
    .option(...JSON_OPTION)
    .action(async (file, options) => (await import('./bookmarks.ts')).importFile(file, options));
  bookmarks
    .command('export')
    .description('write them as the HTML that browsers import')
    .argument('[file]', 'default: standard output')
    .option('--force', 'replace the file if it exists')
    .action(async (file, options) => (await import('./bookmarks.ts')).exportFile(file, options));
  bookmarks
    .command('list')
    .description('print them as a tree')
    .option('--folder <name>', 'only this folder: its name, path or id')
    .option(...JSON_OPTION)
    .action(async (options) => (await import('./bookmarks.ts')).list(options));

  const config = program.command('config').description('read and change the settings');
  config
    .command('get')
    .description('print one setting, or all')
    .argument('[key]')
    .option(...JSON_OPTION)
    .action(async (key, options) => (await import('./config.ts')).get(key, options));
  const change = (name: string, description: string) =>
    config
      .command(name)
      .description(description)
      .argument('<key>')
      .option('-y, --yes', 'loosen the rules without being asked');
  change('set', 'change a setting')
    .argument('<value>')
    .action(async (key, value, options) => (await import('./config.ts')).set(key, value, options));
  change('unset', 'go back to the default').action(async (key, options) =>
    (await import('./config.ts')).set(key, undefined, options),
  );
  config
    .command('reset')
    .description('put all settings back at their defaults')
    .option('-y, --yes', 'without being asked')
    .action(async (options) => (await import('./config.ts')).reset(options));

  return program;
}

export async function main(argv: string[]): Promise<void> {
  try {
    await buildProgram().parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
      return;
    }
    const isSystemError = error instanceof Error && 'syscall' in error;
    if (!(error instanceof SetupError || isSystemError)) throw error;
    complain(error.message);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
