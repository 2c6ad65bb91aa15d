// The controls that several parts of a page use.
/* global element */
/* exported button, checklist, saveFile, selectList */
"use strict";

const SAVED_FILE_MILLISECONDS = 60000;

/**
 * @param {string} label
 * @param {() => void} onClick
 */
function button(label, onClick) {
  const made = element("button", {}, label);
  made.addEventListener("click", onClick);
  return made;
}

/**
 * A labelled list to choose one item from.
 * @param {string} label
 * @param {string} name
 * @param {(value: string) => void} onChoose
 */
function selectList(label, name, onChoose) {
  const list = element("select", { name });
  list.addEventListener("change", () => onChoose(list.value));
  const control = element("label", {}, element("span", { class: "dim" }, label), list);
  /**
   * With fewer than two options, there is nothing to show.
   * @param {string[][]} options each a value, and its text if that differs
   * @param {string} chosen
   */
  const show = (options, chosen) => {
    const isSame = options.length === list.length
      && options.every(([value], index) => list.options[index].value === value);
    if (!isSame)
      list.replaceChildren(...options.map(([value, text]) => new Option(text ?? value, value)));
    list.value = chosen;
    control.hidden = options.length < 2;
  };
  return { control, show };
}

/**
 * A menu in which any number of items are ticked. None ticked stands for all.
 * @param {string} label
 * @param {string[][]} options each a value and its text
 * @param {(values: string[]) => void} onChoose
 */
function checklist(label, options, onChoose) {
  const summary = element("summary");
  const menu = element("div", { class: "menu" });
  const control = element("details", { "data-name": label }, summary, menu);
  /** @type {string[]} */
  let ticked = [];
  const boxes = () => [...menu.querySelectorAll("input")];

  /** @param {string[]} values */
  const show = (values) => {
    ticked = values;
    const texts = options.filter(([value]) => values.includes(value)).map(([, text]) => text);
    const state = texts.length > 2 ? `${texts.length} of ${options.length}` : texts.join(", ");
    summary.replaceChildren(element("span", { class: "dim" }, label), " ", state || "all");
    control.classList.toggle("narrowed", values.length > 0);
    for (const box of boxes()) box.checked = values.includes(box.value);
  };

  // An axis may have hundreds of values, so the menu is made when it first opens.
  summary.addEventListener("click", () => {
    if (menu.children.length) return;
    const item = (/** @type {string[]} */ [value, text]) =>
      element("label", {}, element("input", { type: "checkbox", value }), text);
    menu.append(button("All", () => onChoose([])), ...options.map(item));
    show(ticked);
  });
  menu.addEventListener("change", () =>
    onChoose(boxes().filter((box) => box.checked).map((box) => box.value))
  );
  control.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    control.open = false;
    summary.focus();
  });
  addEventListener("pointerdown", ({ target }) => {
    if (!control.contains(/** @type {Node} */ (target))) control.open = false;
  });
  return { control, show };
}

/**
 * @param {string} name
 * @param {string} type
 * @param {string} contents
 */
function saveFile(name, type, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type }));
  const link = element("a", { href, download: name.replace(/[^\w.-]+/g, "-") });
  document.body.append(link);
  link.click();
  link.remove();
  setTimeout(() => URL.revokeObjectURL(href), SAVED_FILE_MILLISECONDS);
}
