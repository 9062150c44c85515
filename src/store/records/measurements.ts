import { readStore, writePrivateFile } from '../disk/files.ts';

/** What `doctor --deep` found, by engine. It holds only for the version of the browser that it was found on. */

const FORMAT_VERSION = 1;

type Found = Record<string, string>;

export function readMeasurements(path: string, engine: string, browserVersion: string): Found {
  const saved = Object(Object(readStore(path, FORMAT_VERSION)?.engines)[engine]);
  return saved.browserVersion === browserVersion ? Object(saved.found) : {};
}

export function saveMeasurements(path: string, engine: string, browserVersion: string, news: Found): void {
  const found = { ...readMeasurements(path, engine, browserVersion), ...news };
  const engines = { ...Object(readStore(path, FORMAT_VERSION)?.engines), [engine]: { browserVersion, found } };
  writePrivateFile(path, `${JSON.stringify({ version: FORMAT_VERSION, engines }, null, 2)}\n`);
}
