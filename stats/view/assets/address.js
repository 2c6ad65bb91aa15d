// The page's address holds all that a reader has chosen: #SECTION/PANEL?key=value&key=value.
/* exported address */
"use strict";

const PANEL_KEY = "panel.";

/** @param {string} text */
function decodeOrKeep(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // someone typed a bare %
  }
}

class Address {
  constructor() {
    this.section = "";
    /** The panel that each section shows is among these, too. */
    this.choices = new URLSearchParams();
    /** @type {(() => void)[]} */
    this.watchers = [];
    /** @type {(section: string) => void} */
    this.onArrive = () => {};
    this.read(location.hash);
    for (const type of ["popstate", "hashchange"]) addEventListener(type, () => this.follow());
  }

  /** @param {string} hash */
  read(hash) {
    const [, section = "", panel, query] = /^#?([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/.exec(hash) ?? [];
    this.section = section;
    this.choices = new URLSearchParams(query);
    if (panel !== undefined) this.choices.set(PANEL_KEY + section, decodeOrKeep(panel));
  }

  toString() {
    const rest = new URLSearchParams(this.choices);
    const panel = rest.get(PANEL_KEY + this.section);
    rest.delete(PANEL_KEY + this.section);
    const place = this.section + (panel === null ? "" : `/${encodeURIComponent(panel)}`);
    return `#${place}${String(rest) ? "?" : ""}${rest}`;
  }

  /** After Back, Forward, or an address that was typed. */
  follow() {
    const [before, section] = [String(this), this.section];
    const panel = this.panel(section);
    this.read(location.hash);
    if (String(this) === before) return;
    this.tell();
    if (this.section !== section || this.panel(section) !== panel) this.onArrive(this.section);
  }

  /** @param {string} section */
  panel(section) {
    return this.choices.get(PANEL_KEY + section);
  }

  /**
   * Calls `update` now, and again whenever `key()` has changed.
   * @param {() => unknown} key
   * @param {() => void} update
   */
  watch(key, update) {
    let last = "";
    const watcher = () => {
      const now = JSON.stringify([key()]);
      if (now === last) return;
      last = now;
      update();
    };
    this.watchers.push(watcher);
    watcher();
  }

  tell() {
    for (const watcher of this.watchers) watcher();
  }

  /**
   * @param {Record<string, string | string[] | null>} changes null takes a choice back
   * @param {{section?: string, replace?: boolean}} options Typing replaces the last step of the
   *     history, so that Back needn't undo each letter.
   */
  change(changes, { section = this.section, replace = false } = {}) {
    this.section = section;
    for (const [key, value] of Object.entries(changes)) {
      this.choices.delete(key);
      for (const item of value === null ? [] : [value].flat()) this.choices.append(key, item);
    }
    if (String(this) !== location.hash)
      history[replace ? "replaceState" : "pushState"](null, "", String(this));
    this.tell();
  }

  /**
   * @param {string} section
   * @param {string} name
   */
  showPanel(section, name) {
    this.change({ [PANEL_KEY + section]: name }, { section });
  }

  /**
   * Follows a link inside the page, and keeps every other choice.
   * @param {string} hash
   */
  visit(hash) {
    const [section, panel] = hash.slice(1).split("/");
    if (panel === undefined) this.change({}, { section });
    else this.showPanel(section, decodeOrKeep(panel));
    this.onArrive(section);
  }
}

const address = new Address();
