// Shows one of a section's panels at a time. The page's address names it, so that it can be shared.
/* global address, button, element, jobFilter */
/* exported jobLinker, pickers, PanelPicker */
"use strict";

// Beyond either of these, a list takes the place of a row of tabs.
const MOST_TABS = 12;
const MOST_TAB_CHARACTERS = 120;

/** @type {PanelPicker[]} */
const pickers = [];

class PanelPicker {
  /**
   * @param {HTMLElement} group
   * @param {(panel: Element) => void} onShow
   */
  constructor(group, onShow) {
    this.group = group;
    this.onShow = onShow;
    this.noun = group.dataset.noun ?? "";
    this.section = group.closest("section")?.id ?? "";
    /** @type {Map<string, HTMLElement>} */
    this.panels = new Map();
    for (const panel of /** @type {HTMLElement[]} */ ([...group.children]))
      this.panels.set(panel.dataset.panel ?? "", panel);
    /** @type {string[]} The panels that the filter leaves. */
    this.names = [];
    this.shown = "";
    this.list = element("select");
    this.list.addEventListener("change", () => this.choose(this.list.value));
    this.bar = element("div", { class: "toolbar picker", role: "group", "aria-label": this.noun });
    group.prepend(this.bar);
  }

  start() {
    const words = () => (this.noun === "Job" ? jobFilter.words() : []);
    address.watch(words, () => this.makeControls());
    address.watch(() => [words(), address.panel(this.section)], () => this.show());
  }

  makeControls() {
    this.names = [...this.panels.keys()].filter(
      (name) => this.noun !== "Job" || jobFilter.keepsName(name)
    );
    if (this.names.length <= MOST_TABS && this.names.join("").length <= MOST_TAB_CHARACTERS) {
      const tabs = this.names.map((name) => button(name, () => this.choose(name)));
      const label = tabs.length ? this.noun : "The filter leaves none of these jobs.";
      this.bar.replaceChildren(element("span", { class: "dim" }, label), ...tabs);
      return;
    }
    this.list.replaceChildren(...this.names.map((name) => new Option(name, name)));
    const [previous, next] = [button("‹", () => this.step(-1)), button("›", () => this.step(1))];
    previous.setAttribute("aria-label", "Previous");
    next.setAttribute("aria-label", "Next");
    const label = element("label", { class: "dim" }, this.noun, this.list);
    this.bar.replaceChildren(label, previous, next);
  }

  /** @param {string} name */
  choose(name) {
    address.showPanel(this.section, name);
  }

  /** @param {number} steps It wraps around. */
  step(steps) {
    const count = this.names.length;
    this.choose(this.names[(this.names.indexOf(this.shown) + steps + count) % count]);
  }

  show() {
    const wanted = address.panel(this.section) ?? "";
    this.shown = this.names.includes(wanted) ? wanted : this.names[0];
    this.list.value = this.shown;
    for (const tab of this.bar.querySelectorAll("button:not([aria-label])"))
      tab.setAttribute("aria-pressed", String(tab.textContent === this.shown));
    for (const [name, panel] of this.panels) {
      if (panel.hidden === (name === this.shown)) panel.hidden = name !== this.shown;
    }
    const panel = this.panels.get(this.shown);
    if (panel) this.onShow(panel);
  }

  /** What should have the focus after a link has led here. */
  get control() {
    return /** @type {HTMLElement?} */ (this.bar.querySelector("[aria-pressed=true], select"));
  }
}

/**
 * Gives the address of a job's panel: the next one down the page from `table`, or else the last one
 * above. The name of a mean leads to its first repeat.
 * @param {Element} table
 * @returns {(name: string) => string | null}
 */
function jobLinker(table) {
  const ofJobs = pickers.filter(({ noun }) => noun === "Job");
  const isBelow = (/** @type {PanelPicker} */ { group }) =>
    group.compareDocumentPosition(table) & Node.DOCUMENT_POSITION_PRECEDING;
  const inTurn = [...ofJobs.filter(isBelow), ...ofJobs.reverse()];
  return (name) => {
    const names = [name, ...(jobFilter.byName.get(name) ?? []).map((job) => job.name)];
    for (const { panels, section } of inTurn) {
      const panel = names.find((each) => panels.has(each));
      if (panel !== undefined) return `#${section}/${encodeURIComponent(panel)}`;
    }
    return null;
  };
}
