// The flame graph viewer, for pages and for standalone SVG files.
/* global element, withThousands */
"use strict";

/**
 * What flame_data.c writes. Each number in a graph, outside `frames`, is an index into `texts`.
 * A shade reads "#fill #ink label". Frames come depth first with spaces between, and each reads
 * "depth,name,shade,total,self[,base total,base self[,width]]".
 * Costs stay text, to keep all 64 bits.
 * @typedef {{scope: number, summary: number, unit: number, omissions: number, shades: number[],
 *     frames: string}} StoredFlame
 * @typedef {{flames: StoredFlame[], texts: string[]}} FlameData
 * @typedef {{fill: string, ink: string, label: string}} Shade
 *
 * @typedef {object} Frame
 * @property {number} depth
 * @property {string} name
 * @property {Shade} shade
 * @property {string} total
 * @property {string} self
 * @property {string} base "" unless two profiles are compared
 * @property {string} baseSelf
 * @property {number} start in the unit of `width`
 * @property {number} width
 * @property {Frame | null} caller
 * @property {Frame[]} callees
 */

const FRAME_ROW_PIXELS = 20;
const NARROWEST_FRAME_PIXELS = 0.75;
const NARROWEST_LABEL_PIXELS = 26;
const MOST_ROWS_BELOW = 400; // the frame that is zoomed to
const MOST_CALLERS_DRAWN = 30;

/** @returns {FlameData} */
function readFlameData() {
  return JSON.parse(document.getElementById("flame-data")?.textContent ?? "");
}

/**
 * @param {string} stored
 * @param {string[]} texts
 * @param {Shade[]} shades
 * @returns {Frame[]}
 */
function parseFrames(stored, texts, shades) {
  /** @type {Frame[]} */
  const stack = [];
  return stored.split(" ").map((record) => {
    const [depth, name, shade, total, self, base = "", baseSelf = "", width = total] =
      record.split(",");
    const caller = stack[Number(depth) - 1] ?? null;
    const before = caller?.callees[caller.callees.length - 1];
    /** @type {Frame} */
    const frame = {
      depth: Number(depth),
      name: texts[Number(name)],
      shade: shades[Number(shade)],
      total,
      self,
      base,
      baseSelf,
      start: before ? before.start + before.width : caller?.start ?? 0,
      width: Number(width),
      caller,
      callees: [],
    };
    caller?.callees.push(frame);
    stack[frame.depth] = frame;
    return frame;
  });
}

/**
 * @param {number} part
 * @param {number} whole
 */
function percentOf(part, whole) {
  return `${(whole ? (100 * part) / whole : 0).toFixed(2)}%`;
}

/**
 * @param {string} before
 * @param {string} after
 */
function describeChange(before, after) {
  const [base, cost] = [Number(before), Number(after)];
  if (base === cost) return "unchanged";
  if (base === 0) return "new";
  return (cost > base ? "+" : "") + percentOf(cost - base, Math.abs(base));
}

/**
 * The frames that `--focus PATTERN` goes by: a regular expression, in which case matters. If that
 * finds nothing, a name such as `f(int*)` is looked for as it is typed.
 * @param {Frame[]} frames
 * @param {string} pattern
 */
function matchingFrames(frames, pattern) {
  const [, anyCase, source] = /^(\(\?i\))?(.*)$/s.exec(pattern) ?? [];
  try {
    const regex = new RegExp(source, anyCase ? "i" : "");
    const found = frames.filter((frame) => regex.test(frame.name));
    if (found.length) return found;
  } catch {
    // It is half typed, or a name like operator[].
  }
  return frames.filter((frame) => frame.name.includes(pattern));
}

/** Draws one graph into `host`, and answers the mouse and the keyboard. */
class FlameViewer {
  /**
   * @param {HTMLElement} host
   * @param {StoredFlame} stored
   * @param {string[]} texts
   */
  constructor(host, stored, texts) {
    const shades = stored.shades.map((id) => {
      const [fill, ink, ...words] = texts[id].split(" ");
      return { fill, ink, label: words.join(" ") };
    });
    this.unit = texts[stored.unit];
    this.omissions = texts[stored.omissions];
    this.frames = parseFrames(stored.frames, texts, shades);
    this.whole = this.frames[0];
    this.zoomed = this.whole;
    this.current = this.whole;
    /** @type {Set<Frame>} */
    this.matches = new Set();
    /** @type {Shade | null} */
    this.chosenShade = null;
    /** @type {Map<EventTarget | null, Frame>} */
    this.drawn = new Map();
    this.drawnWidth = 0;
    this.skippedRows = 0;

    const hint = "Search: a regex, as for --focus";
    this.search = element("input", { type: "search", placeholder: hint, "aria-label": hint });
    this.reset = element("button", {}, "Reset zoom");
    this.found = element("output", { class: "dim" });
    this.legend = this.makeLegend(shades);
    this.details = element("div", { class: "flame-details", "aria-live": "polite" });
    this.depthNote = element("p", { class: "dim" });
    this.canvas = element("div", {
      class: "flame-frames",
      tabindex: "0",
      role: "application",
      "aria-label": "Flame graph. Arrows move, Enter zooms, Escape resets, and slash searches.",
    });
    host.classList.add("flame");
    host.append(
      element("p", { class: "flame-scope" }, texts[stored.scope]),
      element("p", { class: "dim" }, `${texts[stored.summary]} ${this.omissions}`),
      element("div", { class: "toolbar" }, this.search, this.reset, this.found),
      this.legend,
      element("div", {}, this.canvas, this.depthNote, this.details)
    );
    this.listen();
    this.zoom(this.whole);
  }

  /** @param {Shade[]} shades */
  makeLegend(shades) {
    const used = new Set(this.frames.map((frame) => frame.shade));
    const legend = element("div", { class: "toolbar flame-legend" });
    for (const shade of shades.filter((each) => each.label && used.has(each))) {
      const swatch = element("i", { style: `background: ${shade.fill}` });
      const button = element("button", { "aria-pressed": "false" }, swatch, shade.label);
      button.addEventListener("click", () => {
        this.chosenShade = this.chosenShade === shade ? null : shade;
        for (const other of legend.children)
          other.setAttribute("aria-pressed", String(other === button && !!this.chosenShade));
        this.draw();
      });
      legend.append(button);
    }
    return legend;
  }

  listen() {
    this.search.addEventListener("input", () => this.find(this.search.value));
    this.reset.addEventListener("click", () => {
      this.zoom(this.whole);
      this.canvas.focus({ preventScroll: true });
    });
    this.canvas.addEventListener("click", ({ target }) => {
      const frame = this.drawn.get(target);
      if (!frame) return;
      this.zoom(frame);
      this.canvas.querySelector(".current")?.scrollIntoView({ block: "nearest" });
    });
    this.canvas.addEventListener("mouseover", ({ target }) =>
      this.describe(this.drawn.get(target) ?? this.current)
    );
    this.canvas.addEventListener("mouseleave", () => this.describe(this.current));
    this.canvas.addEventListener("keydown", (event) => {
      if (!event.altKey && !event.ctrlKey && !event.metaKey && this.press(event.key))
        event.preventDefault();
    });
    // Drawing changes the height, which an observer mustn't do while it is being told of a size.
    new ResizeObserver(() =>
      requestAnimationFrame(() => {
        const width = this.canvas.clientWidth;
        if (width && width !== this.drawnWidth) this.draw();
      })
    ).observe(this.canvas);
  }

  /**
   * @param {string} key
   * @returns {boolean} whether the key means anything here
   */
  press(key) {
    const { current } = this;
    const row = [...this.drawn.values()].filter((frame) => frame.depth === current.depth);
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowUp: () => this.moveTo(current.caller),
      ArrowDown: () => this.moveTo([...current.callees].sort((a, b) => b.width - a.width)[0]),
      ArrowLeft: () => this.moveTo(row[row.indexOf(current) - 1]),
      ArrowRight: () => this.moveTo(row[row.indexOf(current) + 1]),
      Enter: () => this.zoom(current),
      Escape: () => this.zoom(this.whole),
      "/": () => this.search.focus(),
    };
    actions[key]?.();
    return key in actions;
  }

  /** @param {Frame | null | undefined} frame */
  moveTo(frame) {
    if (!frame) return;
    this.current = frame;
    if (![...this.drawn.values()].includes(frame)) this.zoomed = frame;
    this.draw();
    this.describe(frame);
    this.canvas.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Frame} frame */
  zoom(frame) {
    this.zoomed = frame;
    this.current = frame;
    this.draw();
    this.describe(frame);
  }

  /** @param {string} pattern */
  find(pattern) {
    this.matches = new Set(pattern ? matchingFrames(this.frames.slice(1), pattern) : []);
    this.found.textContent = pattern ? this.describeMatches() : "";
    this.draw();
  }

  /** @param {string} name An ellipsis in it stands for a part that was left out. */
  findName(name) {
    this.search.value = `^${name.replace(/[^\w\s…]/g, "\\$&").replace("…", ".*")}$`;
    this.zoom(this.whole);
    this.find(this.search.value);
  }

  /** A match under another is already part of that one's total. */
  describeMatches() {
    let sum = 0;
    let outerDepth = Infinity;
    for (const frame of this.frames) {
      if (frame.depth <= outerDepth) outerDepth = Infinity;
      if (outerDepth === Infinity && this.matches.has(frame)) {
        outerDepth = frame.depth;
        sum += Number(frame.total);
      }
    }
    const count = this.matches.size;
    if (count === 0) return this.omissions ? "No match among the frames kept" : "No match";
    const share = (this.omissions ? "at least " : "") + percentOf(sum, Number(this.whole.total));
    const noun = count === 1 ? "frame" : "frames";
    return `${count} ${noun}, ${share} of the ${this.whole.base ? "new " : ""}total`;
  }

  /** @param {Frame} frame */
  describe(frame) {
    const total = `${withThousands(frame.total)} ${this.unit}`;
    const share = percentOf(Number(frame.total), Number(this.whole.total));
    const self = withThousands(frame.self);
    const parts = frame.base
      ? [
          `${withThousands(frame.base)} → ${total}`,
          describeChange(frame.base, frame.total),
          `self ${withThousands(frame.baseSelf)} → ${self}`,
          describeChange(frame.baseSelf, frame.self),
        ]
      : [total, `${share} of all`, `self ${self}`, frame.shade.label];
    this.details.replaceChildren(
      element("b", {}, frame.name),
      element("span", { class: "dim" }, parts.filter(Boolean).join(" · "))
    );
  }

  /**
   * @param {Frame} frame
   * @param {number} left as a part of the canvas's width
   * @param {number} width the same
   */
  drawFrame(frame, left, width) {
    const label = width * this.drawnWidth >= NARROWEST_LABEL_PIXELS ? frame.name : "";
    const box = element("div", { class: "flame-frame" }, label);
    Object.assign(box.style, {
      left: `${100 * left}%`,
      width: `${100 * width}%`,
      top: `${Math.max(frame.depth - this.skippedRows, 0) * FRAME_ROW_PIXELS}px`,
      background: frame.shade.fill,
      color: frame.shade.ink,
    });
    box.classList.toggle("caller", frame.depth < this.zoomed.depth);
    box.classList.toggle("current", frame === this.current);
    box.classList.toggle("match", this.matches.has(frame));
    box.classList.toggle("faded", !!this.chosenShade && frame.shade !== this.chosenShade);
    this.drawn.set(box, frame);
    return box;
  }

  draw() {
    const { zoomed } = this;
    const boxes = document.createDocumentFragment();
    this.drawn.clear();
    this.drawnWidth = this.canvas.clientWidth;
    this.skippedRows = Math.max(zoomed.depth - MOST_CALLERS_DRAWN, 0);
    for (let frame = zoomed.caller; frame; frame = frame.caller) {
      if (frame.depth === 0 || frame.depth > this.skippedRows)
        boxes.append(this.drawFrame(frame, 0, 1));
    }
    boxes.append(this.drawFrame(zoomed, 0, 1));

    // Breadth first, so that each row is in order for the arrow keys.
    const narrowest = (zoomed.width * NARROWEST_FRAME_PIXELS) / this.drawnWidth;
    const queue = [zoomed];
    let goesDeeper = false;
    for (const caller of queue) {
      if (caller.depth - zoomed.depth >= MOST_ROWS_BELOW) {
        goesDeeper = goesDeeper || caller.callees.length > 0;
        continue;
      }
      for (const frame of caller.callees.filter((callee) => callee.width >= narrowest)) {
        const left = (frame.start - zoomed.start) / zoomed.width;
        boxes.append(this.drawFrame(frame, left, frame.width / zoomed.width));
        queue.push(frame);
      }
    }
    this.canvas.replaceChildren(boxes);
    const rows = queue[queue.length - 1].depth - this.skippedRows + 1;
    this.canvas.style.height = `${rows * FRAME_ROW_PIXELS}px`;
    this.depthNote.textContent =
      (this.skippedRows ? `The ${this.skippedRows} outermost callers are not drawn. ` : "") +
      (goesDeeper ? "The stack goes deeper: zoom to a frame near the bottom to follow it." : "");
    this.reset.disabled = zoomed === this.whole;
  }
}

/** @param {Element} picture The finished drawing in a standalone SVG, which the viewer replaces. */
function replaceFlamePicture(picture) {
  const svg = document.documentElement;
  const host = element("div");
  const heading = element("h1", {}, document.title);
  const body = element("div", { class: "flame-standalone" }, heading, host);
  const holder = document.createElementNS("http://www.w3.org/2000/svg", "foreignObject");
  holder.setAttribute("width", "100%");
  holder.setAttribute("height", "100%");
  holder.append(body);
  picture.replaceWith(holder);
  svg.removeAttribute("viewBox");
  svg.setAttribute("width", "100%");
  svg.setAttribute("height", "100%");

  const { flames, texts } = readFlameData();
  return new FlameViewer(host, flames[0], texts);
}

const flamePicture = document.getElementById("flame-picture");
if (flamePicture) replaceFlamePicture(flamePicture);
