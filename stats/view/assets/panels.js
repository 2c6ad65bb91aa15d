// Shows one of a group's panels at a time. The page's address names it, so that it can be shared.
/* global element, firstCells */
/* exported linkTables, PanelPicker */
"use strict";

// Beyond either of these, a list takes the place of a row of tabs.
const MOST_TABS = 12;
const MOST_TAB_CHARACTERS = 120;

class PanelPicker {
  /**
   * @param {HTMLElement} group
   * @param {(panel: Element) => void} onShow
   */
  constructor(group, onShow) {
    this.group = group;
    this.onShow = onShow;
    this.noun = group.dataset.noun ?? "";
    this.section = group.closest("section") ?? group;
    this.panels = /** @type {HTMLElement[]} */ ([...group.children]);
    this.names = this.panels.map((panel) => panel.dataset.panel ?? "");
    this.addresses = this.names.map((name) => `#${this.section.id}/${encodeURIComponent(name)}`);
    this.list = element("select");
    /** @type {HTMLElement[]} */
    this.tabs = [];

    const isShort =
      this.names.length <= MOST_TABS && this.names.join("").length <= MOST_TAB_CHARACTERS;
    const controls = isShort ? this.makeTabs() : this.makeList();
    const attributes = { class: "toolbar picker", role: "group", "aria-label": this.noun };
    group.prepend(element("div", attributes, ...controls));
  }

  makeTabs() {
    this.tabs = this.names.map((name, index) => {
      const tab = element("button", { "aria-pressed": String(index === 0) }, name);
      tab.addEventListener("click", () => this.choose(index));
      return tab;
    });
    return [element("span", { class: "dim" }, this.noun), ...this.tabs];
  }

  makeList() {
    for (const name of this.names) this.list.append(element("option", {}, name));
    const previous = element("button", { "aria-label": "Previous" }, "‹");
    const next = element("button", { "aria-label": "Next" }, "›");
    this.list.addEventListener("change", () => this.choose(this.list.selectedIndex));
    previous.addEventListener("click", () => this.choose(this.list.selectedIndex - 1));
    next.addEventListener("click", () => this.choose(this.list.selectedIndex + 1));
    return [element("label", { class: "dim" }, this.noun, this.list), previous, next];
  }

  /** @param {number} index It wraps around. */
  choose(index) {
    const chosen = (index + this.panels.length) % this.panels.length;
    this.show(chosen);
    history.replaceState(null, "", this.addresses[chosen]);
  }

  /** @param {number} index */
  show(index) {
    this.list.selectedIndex = index;
    this.tabs.forEach((tab, each) => tab.setAttribute("aria-pressed", String(each === index)));
    this.panels.forEach((panel, each) => (panel.hidden = each !== index));
    this.onShow(this.panels[index]);
  }

  /** @param {string} address Nothing happens unless it is that of one of these panels. */
  follow(address) {
    const index = this.addresses.indexOf(address);
    if (index < 0) return;
    this.show(index);
    this.section.scrollIntoView();
    (this.tabs[index] ?? this.list).focus({ preventScroll: true });
  }
}

/**
 * Where a table's first column is "job", each name there leads to that job's panel: the next one
 * down the page, or else the last one above.
 * @param {PanelPicker[]} pickers
 */
function linkTables(pickers) {
  const ofJobs = pickers.filter((picker) => picker.noun === "Job");
  for (const picker of ofJobs) {
    const isLast = picker === ofJobs[ofJobs.length - 1];
    const addresses = new Map(picker.names.map((name, index) => [name, picker.addresses[index]]));
    const leadsHere = (/** @type {Element} */ table) =>
      isLast || !!(picker.group.compareDocumentPosition(table) & Node.DOCUMENT_POSITION_PRECEDING);
    for (const holder of [...document.querySelectorAll("div.table")].filter(leadsHere)) {
      for (const cell of firstCells(holder, "job")) {
        const name = cell.textContent ?? "";
        const href = addresses.get(name);
        if (!href || cell.firstElementChild) continue;
        const link = element("a", { href }, name);
        link.addEventListener("click", () => picker.follow(href));
        cell.replaceChildren(link);
      }
    }
  }
}
