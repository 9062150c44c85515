// The parts of WebKitGTK 4.1 and libsoup 3 that this program uses.

declare module 'gi://Soup?version=3.0' {
  import type GLib from 'gi://GLib?version=2.0';

  namespace Soup {
    enum SameSitePolicy {
      NONE,
      LAX,
      STRICT,
    }
    class Cookie {
      static readonly new: (name: string, value: string, domain: string, path: string, maxAge: number) => Cookie;
      get_name(): string;
      get_value(): string;
      get_domain(): string;
      get_path(): string;
      get_secure(): boolean;
      get_http_only(): boolean;
      get_same_site_policy(): SameSitePolicy;
      get_expires(): GLib.DateTime | null;
      set_secure(secure: boolean): void;
      set_http_only(httpOnly: boolean): void;
      set_same_site_policy(policy: SameSitePolicy): void;
      set_expires(expires: GLib.DateTime): void;
    }
    enum MessageHeadersType {
      REQUEST,
      RESPONSE,
    }
    class MessageHeaders {
      static readonly new: (type: MessageHeadersType) => MessageHeaders;
      append(name: string, value: string): void;
      get_one(name: string): string | null;
      foreach(visit: (name: string, value: string) => void): void;
    }
  }
  export default Soup;
}

declare module 'gi://WebKit2?version=4.1' {
  import type Gio from 'gi://Gio?version=2.0';
  import type GLib from 'gi://GLib?version=2.0';
  import type GObject from 'gi://GObject?version=2.0';
  import type Gtk from 'gi://Gtk?version=3.0';
  import type Soup from 'gi://Soup?version=3.0';
  import type Cairo from 'cairo';

  type Done = (source: unknown, result: Gio.AsyncResult) => void;

  namespace WebKit {
    function get_major_version(): number;
    function get_minor_version(): number;
    function get_micro_version(): number;

    enum LoadEvent {
      STARTED,
      REDIRECTED,
      COMMITTED,
      FINISHED,
    }
    enum PolicyDecisionType {
      NAVIGATION_ACTION,
      NEW_WINDOW_ACTION,
      RESPONSE,
    }
    enum NavigationType {
      LINK_CLICKED,
    }
    enum ScriptDialogType {
      ALERT,
      CONFIRM,
      PROMPT,
      BEFORE_UNLOAD_CONFIRM,
    }
    enum UserContentInjectedFrames {
      ALL_FRAMES,
    }
    enum UserScriptInjectionTime {
      START,
    }
    enum SnapshotRegion {
      VISIBLE,
      FULL_DOCUMENT,
    }
    enum SnapshotOptions {
      NONE,
    }
    enum FindOptions {
      CASE_INSENSITIVE,
      WRAP_AROUND,
    }
    enum WebsiteDataTypes {
      ALL,
    }
    const NetworkError: GLib.ErrorConstructor & { CANCELLED: number };
    const PolicyError: GLib.ErrorConstructor & { FRAME_LOAD_INTERRUPTED_BY_POLICY_CHANGE: number };
    const PluginError: GLib.ErrorConstructor & { WILL_HANDLE_LOAD: number };

    enum CredentialPersistence {
      FOR_SESSION,
    }
    type Credential = object;
    const Credential: { new: (user: string, password: string, persistence: CredentialPersistence) => Credential };
    class AuthenticationRequest extends GObject.Object {
      get_security_origin(): { to_string(): string | null };
      is_for_proxy(): boolean;
      is_retry(): boolean;
      cancel(): void;
      authenticate(credential: Credential): void;
    }
    class ApplicationInfo {
      set_name(name: string): void;
      set_version(major: number, minor: number, micro: number): void;
    }
    class AutomationSession extends GObject.Object {
      set_application_info(info: ApplicationInfo): void;
    }
    class WebContext extends GObject.Object {
      constructor(properties: {
        website_data_manager: WebsiteDataManager;
        process_swap_on_cross_site_navigation_enabled: boolean;
      });
      set_automation_allowed(allowed: boolean): void;
      set_sandbox_enabled(enabled: boolean): void;
      set_favicon_database_directory(path: string | null): void;
      get_website_data_manager(): WebsiteDataManager;
      get_favicon_database(): FaviconDatabase;
      get_cookie_manager(): CookieManager;
      get_security_manager(): SecurityManager;
      register_uri_scheme(scheme: string, answer: (request: URISchemeRequest) => void): void;
    }
    class SecurityManager {
      register_uri_scheme_as_secure(scheme: string): void;
      register_uri_scheme_as_cors_enabled(scheme: string): void;
    }
    class URISchemeRequest {
      get_uri(): string;
      get_web_view(): WebView;
      finish_with_response(response: URISchemeResponse): void;
    }
    class URISchemeResponse {
      static readonly new: (body: Gio.InputStream, length: number) => URISchemeResponse;
      set_http_headers(headers: Soup.MessageHeaders): void;
      set_content_type(type: string): void;
    }
    class FaviconDatabase extends GObject.Object {
      get_favicon(pageUri: string, cancellable: null, done: Done): void;
      get_favicon_finish(result: Gio.AsyncResult): Cairo.ImageSurface;
    }
    class WebsiteData {
      get_name(): string;
    }
    class WebsiteDataManager extends GObject.Object {
      constructor(properties: {
        base_data_directory: string;
        base_cache_directory: string;
        disk_cache_directory: string;
      });
      static new_ephemeral(): WebsiteDataManager;
      set_persistent_credential_storage_enabled(enabled: boolean): void;
      fetch(types: WebsiteDataTypes, cancellable: null, done: Done): void;
      fetch_finish(result: Gio.AsyncResult): WebsiteData[];
      remove(types: WebsiteDataTypes, data: WebsiteData[], cancellable: null, done: Done): void;
      remove_finish(result: Gio.AsyncResult): boolean;
    }
    class CookieManager extends GObject.Object {
      get_cookies(uri: string, cancellable: null, done: Done): void;
      get_cookies_finish(result: Gio.AsyncResult): Soup.Cookie[];
      get_all_cookies(cancellable: null, done: Done): void;
      get_all_cookies_finish(result: Gio.AsyncResult): Soup.Cookie[];
      add_cookie(cookie: Soup.Cookie, cancellable: null, done: Done): void;
      add_cookie_finish(result: Gio.AsyncResult): boolean;
    }
    class Settings extends GObject.Object {
      constructor(properties: Record<string, boolean | string>);
      get_user_agent(): string;
      set_user_agent(userAgent: string | null): void;
    }
    type UserScript = object;
    const UserScript: {
      new: (
        source: string,
        frames: UserContentInjectedFrames,
        time: UserScriptInjectionTime,
        allow: null,
        block: null,
      ) => UserScript;
      new_for_world(
        source: string,
        frames: UserContentInjectedFrames,
        time: UserScriptInjectionTime,
        world: string,
        allow: null,
        block: null,
      ): UserScript;
    };
    class JavascriptResult {
      get_js_value(): { to_string(): string };
    }
    class UserContentManager extends GObject.Object {
      add_script(script: UserScript): void;
      remove_script(script: UserScript): void;
      register_script_message_handler_in_world(name: string, world: string): boolean;
    }
    class URIRequest extends GObject.Object {
      get_uri(): string;
      get_http_method(): string | null;
      get_http_headers(): Soup.MessageHeaders | null;
    }
    class URIResponse extends GObject.Object {
      get_uri(): string;
      get_status_code(): number;
      get_content_length(): number;
      get_mime_type(): string | null;
      get_http_headers(): Soup.MessageHeaders | null;
    }
    class WebResource extends GObject.Object {
      get_response(): URIResponse | null;
    }
    class NavigationAction {
      get_request(): URIRequest;
      get_navigation_type(): NavigationType;
      get_mouse_button(): number;
      get_modifiers(): number;
    }
    class PolicyDecision extends GObject.Object {
      ignore(): void;
      download(): void;
    }
    class NavigationPolicyDecision extends PolicyDecision {
      get_navigation_action(): NavigationAction;
    }
    class ResponsePolicyDecision extends PolicyDecision {
      get_response(): URIResponse;
      is_mime_type_supported(): boolean;
    }
    class ScriptDialog {
      get_dialog_type(): ScriptDialogType;
      get_message(): string;
      prompt_get_default_text(): string;
      prompt_set_text(text: string): void;
      confirm_set_confirmed(confirmed: boolean): void;
      close(): void;
    }
    class Download extends GObject.Object {
      get_request(): URIRequest;
      get_web_view(): WebView | null;
      get_response(): URIResponse | null;
      get_received_data_length(): number;
      set_destination(destination: string): void;
      cancel(): void;
    }
    class FindController extends GObject.Object {
      search(text: string, options: number, maxMatches: number): void;
      count_matches(text: string, options: number, maxMatches: number): void;
      search_next(): void;
      search_previous(): void;
      search_finish(): void;
    }
    class PrintOperation extends GObject.Object {
      static readonly new: (view: WebView) => PrintOperation;
      set_print_settings(settings: Gtk.PrintSettings): void;
      set_page_setup(setup: Gtk.PageSetup): void;
      print(): void;
      run_dialog(parent: Gtk.Window): void;
    }
    class WebView extends Gtk.Container {
      get_back_forward_list(): { get_current_item(): unknown };
      constructor(properties: {
        web_context?: WebContext;
        related_view?: WebView;
        is_controlled_by_automation?: boolean;
        settings: Settings;
        user_content_manager: UserContentManager;
      });
      readonly uri: string | null;
      readonly title: string | null;
      readonly is_loading: boolean;
      readonly estimated_load_progress: number;
      zoom_level: number;
      get_settings(): Settings & Gtk.Settings;
      get_context(): WebContext;
      get_main_resource(): WebResource | null;
      get_find_controller(): FindController;
      load_uri(uri: string): void;
      load_alternate_html(html: string, contentUri: string, baseUri: null): void;
      can_go_back(): boolean;
      can_go_forward(): boolean;
      go_back(): void;
      go_forward(): void;
      reload(): void;
      reload_bypass_cache(): void;
      stop_loading(): void;
      evaluate_javascript(
        script: string,
        length: number,
        world: string | null,
        uri: null,
        cancellable: null,
        done: Done | null,
      ): void;
      get_snapshot(region: SnapshotRegion, options: SnapshotOptions, cancellable: null, done: Done): void;
      get_snapshot_finish(result: Gio.AsyncResult): Cairo.ImageSurface;
    }
  }
  export default WebKit;
}
