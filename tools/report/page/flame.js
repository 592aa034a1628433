// Draws the flame graph, and takes its clicks and keys.

/** @typedef {{frame: Frame, row: number, left: number, width: number}} Box */

const ROW_HEIGHT = 22;
const MIN_FRAME_WIDTH = 2;
const MIN_LABEL_WIDTH = 30;
const LETTER_WIDTH = 6.5;
const MAX_FRAMES = 800;
const MAX_ROWS_ABOVE = 200;

/** From -1 to 1, and the same for a name wherever it appears. @type {(name: string) => number} */
function shadeOf(name) {
  let hash = 0;
  for (let i = 0; i < name.length; i++) hash = (hash * 31 + name.charCodeAt(i)) % 1009;
  return (hash % 21) / 10 - 1;
}

/** Drops outer scopes until the name fits. @type {(name: string, width: number) => string} */
function fitted(name, width) {
  const scope = /^[\w.]+(<[^<>]*>)?::/;
  while (LETTER_WIDTH * (name.length + 1) > width && scope.test(name))
    name = name.replace(scope, "");
  return name;
}

/** @type {(frame: Frame) => Content[]} */
function describeFrame(frame) {
  const { func, path, parent, total } = frame;
  if (func === NONE)
    return [make("b", "", "all"), make("div", "", cost(total)), describeChange(frame)];
  const sums = figures().paths;
  const marks = marksIn(paths.marks[path]);
  const { name, file } = functions[func];
  const shares = [
    about(path === NONE ? estimatesOf(lineageOf(frame)[1].func).self : marks.total, cost(total)),
    percent(total, figures().total) + " of all",
  ];
  if (parent && parent.func !== NONE)
    shares.push(`${percent(total, parent.total)} of ${functions[parent.func].name}`);
  const facts = [
    sums.self[path] > 0 && "self " + about(marks.self, cost(sums.self[path])),
    sums.calls[path] > 0 &&
      (isLowerBound(func) ? AT_LEAST : marks.calls ? "~" : "") + counted(sums.calls[path], "call"),
    tagOf(functions[func]),
    file && baseName(file),
  ];
  return [
    make("b", "", name),
    make("div", "", shares.join(DOT)),
    describeChange(frame),
    make("div", "soft", facts.filter(Boolean).join(DOT)),
  ];
}

/**
 * Takes the widest frames first, so that the limit cuts only the narrowest.
 * @type {(zoomed: Frame, row: number, width: number) => {boxes: Box[], whole: boolean}}
 */
function layOutFrames(zoomed, row, width) {
  const scale = width / (zoomed.total || 1);
  const boxes = [];
  let whole = true;
  const waiting = [{ frame: zoomed, row, left: 0, width }]; // narrowest first
  for (let box; boxes.length < MAX_FRAMES && (box = waiting.pop());) {
    boxes.push(box);
    let left = box.left;
    const children = childrenOf(box.frame, (_, total) => {
      whole &&= total * scale >= MIN_FRAME_WIDTH;
      return total * scale >= MIN_FRAME_WIDTH;
    });
    for (const frame of children) {
      const child = { frame, row: box.row + 1, left, width: frame.total * scale };
      waiting.splice(waiting.findLastIndex((it) => it.width < child.width) + 1, 0, child);
      left += child.width;
    }
  }
  return { boxes, whole: whole && waiting.length === 0 };
}

/** @type {(box: Box) => HTMLElement} */
function boxElement({ frame, row, left, width }) {
  const { name, kind } = functions[frame.func] ?? { name: "all", kind: "runtime" };
  const element = make("div", "frame " + kind);
  element.style.cssText =
    `left:${left}px;top:${row * ROW_HEIGHT}px;width:${Math.max(width - 1, 1)}px;` +
    `--shade:${shadeOf(name)}`;
  element.setAttribute("role", "treeitem");
  element.setAttribute("aria-level", String(row + 1));
  element.setAttribute("aria-label", name);
  const figure = diff ? colourByChange(element, frame) : percent(frame.total, figures().total);
  if (width >= MIN_LABEL_WIDTH) element.append(fitted(name, width));
  if (width >= LETTER_WIDTH * (name.length + 9)) element.append(make("span", "", figure));
  return element;
}

class FlameGraph {
  constructor() {
    this.element = byId("flame");
    /** By row, and then from the left. @type {Map<Element, Box>} */
    this.drawn = new Map();
    /** @type {Box | undefined} */
    this.cursor = undefined;

    // The window's height does not follow the zoom, or the views below would jump.
    byId("flame-window").style.setProperty("--tallest", (deepestPath() + 1) * ROW_HEIGHT + "px");
    byId("top-down").addEventListener("click", () => select({ direction: "", zoom: "" }));
    byId("bottom-up").addEventListener("click", () => select({ direction: "up", zoom: "" }));
    byId("directions").hidden = diff !== null;
    byId("unzoom").addEventListener("click", () => select({ zoom: "" }));
    this.element.addEventListener("click", (event) =>
      this.activate(this.boxAt(/** @type {Element} */ (event.target))),
    );
    addTooltips(this.element, (target) => {
      const box = this.boxAt(target);
      return box ? describeFrame(box.frame) : [];
    });
    onKeys(this.element, {
      ArrowUp: () => this.step((box, at) => box.frame === at.frame.parent),
      ArrowDown: () => this.step((box, at) => box.frame.parent === at.frame),
      ArrowRight: () => this.step((box, at) => box.row === at.row && box.left > at.left),
      ArrowLeft: () => this.step((box, at) => box.row === at.row && box.left < at.left, true),
      Enter: () => this.activate(this.cursor),
    });
    follow([...SCOPE, "direction", "zoom"], () => this.draw());
    follow(["search"], () => this.paint());
    follow(["function"], () => this.showChosen());
    window.addEventListener("resize", () => this.draw());
  }

  /** @type {(target: Element) => Box | undefined} */
  boxAt(target) {
    return this.drawn.get(target.closest(".frame") ?? target);
  }

  /** @type {() => void} */
  draw() {
    const zoomed = zoomedFrame();
    const width = this.element.clientWidth;
    const lineage = lineageOf(zoomed);
    const above = lineage.slice(-MAX_ROWS_ABOVE - 1, -1);
    const { boxes, whole } = layOutFrames(zoomed, above.length, width);
    const [top] = boxes;
    boxes.push(...above.map((frame, row) => ({ frame, row, left: 0, width })));
    boxes.sort((a, b) => a.row - b.row || a.left - b.left);
    this.drawn = new Map(boxes.map((box) => [boxElement(box), box]));
    for (const [element, box] of this.drawn) if (box.row < top.row) element.classList.add("above");
    this.element.replaceChildren(...this.drawn.keys());
    this.element.style.height = (boxes[boxes.length - 1].row + 1) * ROW_HEIGHT + "px";

    byId("top-down").setAttribute("aria-pressed", String(!isBottomUp()));
    byId("bottom-up").setAttribute("aria-pressed", String(isBottomUp()));
    if (!selection.zoom && document.activeElement === byId("unzoom")) this.element.focus();
    byId("unzoom").hidden = !selection.zoom;
    byId("omitted").textContent = [
      whole ? "" : "Zoom in for frames too small to draw.",
      lineage.length > above.length + 1 ? "Click the top frame for those above it." : "",
    ].join(" ");
    byId("flame-window").scrollTop = (top.row - 2) * ROW_HEIGHT;
    this.paint();
    this.moveTo(top);
  }

  /** Shows the search's matches and the chosen function. @type {() => void} */
  paint() {
    const found = matches();
    const chosen = chosenFunction();
    for (const [element, { frame }] of this.drawn) {
      element.classList.toggle("faded", found !== null && !found[frame.func]);
      element.classList.toggle("chosen", chosen !== NONE && frame.func === chosen);
    }
  }

  /** Scrolls to its widest frame, unless the cursor is on one. @type {() => void} */
  showChosen() {
    this.paint();
    const chosen = chosenFunction();
    if (this.cursor?.frame.func === chosen) return;
    const boxes = [...this.drawn.values()].filter((box) => box.frame.func === chosen);
    this.moveTo(boxes.sort((a, b) => b.width - a.width)[0]);
  }

  /** Scrolls only the graph's own window. @type {(box: Box | undefined) => void} */
  moveTo(box) {
    if (!box) return;
    this.cursor = box;
    setCursor(this.element, [...this.drawn].find((entry) => entry[1] === box)?.[0]);
    const view = byId("flame-window");
    const least = (box.row + 1) * ROW_HEIGHT - view.clientHeight;
    view.scrollTop = Math.min(Math.max(view.scrollTop, least), box.row * ROW_HEIGHT);
  }

  /** @type {(test: (box: Box, cursor: Box) => boolean, backwards?: boolean) => void} */
  step(test, backwards = false) {
    const { cursor } = this;
    const boxes = [...this.drawn.values()];
    const box = cursor && (backwards ? boxes.reverse() : boxes).find((it) => test(it, cursor));
    this.moveTo(box);
    if (box) chooseFunction(box.frame.func, {}, "flame");
  }

  /** @type {(box: Box | undefined) => void} */
  activate(box) {
    if (box) chooseFunction(box.frame.func, { zoom: zoomOnFrame(box.frame) });
  }
}
