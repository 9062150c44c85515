import { EventEmitter } from 'node:events';
import { dirname } from 'node:path';
import { ToolError } from '../../common/errors.ts';
import { isSameProfile } from '../../common/profile-names.ts';
import { makePrivateFolder } from '../../store/disk/paths.ts';
import { addedName, eraseUnlessAdded, pathsOfProfile, profileLimitAt } from '../../store/profiles/profile-folders.ts';
import { Profile } from './profile.ts';

/** The profiles that are open, each with a browser of its own. All but the default one last as long as their tabs. */
export class Profiles extends EventEmitter<{ created: [Profile] }> {
  readonly default: Profile;
  private readonly open = new Set<Profile>();
  private readonly closing = new Map<Profile, Promise<void>>();

  constructor(first: Profile) {
    super();
    this.default = first;
    this.open.add(first);
  }

  get all(): Profile[] {
    return [...this.open];
  }

  /** For what each profile needs set up, now or when it comes. */
  onEach(setUp: (profile: Profile) => void): void {
    for (const profile of this.open) setUp(profile);
    this.on('created', setUp);
  }

  named(name: string): Profile | undefined {
    return this.all.find((profile) => isSameProfile(profile.name, name));
  }

  /** Makes it if there is none. Its browser is not started. */
  async obtain(name: string): Promise<Profile> {
    await this.untilClosed(name);
    return this.named(name) ?? this.create(name);
  }

  /** Saves its logins and ends its browser. Of one that the owner has not added, nothing is left. */
  close(profile: Profile): Promise<void> {
    if (this.open.delete(profile)) {
      const closed = profile.close().finally(() => {
        this.closing.delete(profile);
        if (!profile.isDefault) eraseUnlessAdded(profile.paths, profile.name);
      });
      this.closing.set(profile, closed);
    }
    return this.closing.get(profile) ?? Promise.resolve();
  }

  /** One that fails to close keeps no other from it. */
  async closeAll(): Promise<void> {
    const closings = [...this.closing.values(), ...this.all.map((profile) => this.close(profile))];
    await Promise.allSettled(closings);
    await Promise.all(closings);
  }

  /** A profile that is still closing holds the folder of that name. */
  async untilClosed(name: string): Promise<void> {
    await Promise.allSettled(
      [...this.closing].flatMap(([each, closed]) => (isSameProfile(each.name, name) ? [closed] : [])),
    );
  }

  private create(name: string): Profile {
    const { engine, settings, paths, isClosing } = this.default;
    if (isClosing) throw new ToolError('browser_unavailable', 'The daemon is stopping. Start it again.');
    if (engine.traits.takesOneSession && !settings.webdriver_url) throw new ToolError('unsupported', ONE_SESSION);
    const refusal = profileLimitAt(this.open.size, settings);
    if (refusal) throw new ToolError('invalid_argument', `${refusal} Close all the tabs of one, or use one of them.`);
    const added = addedName(paths, name);
    const ownPaths = pathsOfProfile(paths, added ?? name);
    makePrivateFolder(dirname(ownPaths.runtime));
    const profile = new Profile(engine, { ...settings, ephemeral: settings.ephemeral || !added }, ownPaths);
    this.open.add(profile);
    this.emit('created', profile);
    return profile;
  }
}

const ONE_SESSION =
  'Safari takes one session at a time, so it has only the default profile. Take the identities in turn, signing out or using clear_session in between. Or ask your user for a Selenium Grid (--webdriver-url), or for a second daemon with --engine safari-preview.';
