// What every other script uses to make elements.
/* exported element, withThousands */
"use strict";

/**
 * An HTML element, even in an SVG document. Strings among `children` stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/1999/xhtml", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (made);
}

/** @param {string} number */
function withThousands(number) {
  return number.replace(/\d+/, (digits) => digits.replace(/\B(?=(\d{3})+$)/g, ","));
}
