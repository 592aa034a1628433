// The slow calls and the longest runs of regions, by thread and time.

/**
 * @typedef {{from: number, to: number}} Period
 * @typedef {{thread: Thread, title: string, lanes: Slice[][]}} Track
 */

const LANE_HEIGHT = 20;
const MAX_SLICES = 2000;
/** Until it is zoomed, so that one thread's recursion does not hide the others. */
const OVERVIEW_LANES = 6;
const SHORTEST_PERIOD_NS = 1000;
const SHORTEST_DRAG = 4;
const WHEEL_PIXELS_TO_DOUBLE = 200;

const slowCalls = profile.slow_calls ?? [];
const regionRuns = profile.region_runs ?? [];
const lastEnd = [...slowCalls, ...regionRuns].reduce(
  (last, slice) => Math.max(last, slice.start_ns + slice.duration_ns),
  SHORTEST_PERIOD_NS,
);

/** @type {() => Period} */
function chosenPeriod() {
  const [from, to] = selection.time.split("-").map(Number);
  return from >= 0 && from < to && to < Infinity ? { from, to } : { from: 0, to: lastEnd };
}

/** Keeps it within the run. @type {(from: number, to: number) => string} */
function periodText(from, to) {
  const length = Math.ceil(Math.max(to - from, SHORTEST_PERIOD_NS));
  const start = Math.round(Math.min(Math.max(from, 0), lastEnd - length));
  return length >= lastEnd ? "" : `${start}-${start + length}`;
}

/**
 * `pivot` stays put, and `shift` is in periods.
 * @type {(factor: number, pivot?: number, shift?: number) => void}
 */
function movePeriod(factor, pivot = 0.5, shift = 0) {
  const { from, to } = chosenPeriod();
  const start = from + (to - from) * (pivot * (1 - factor) + shift);
  select({ time: periodText(start, start + (to - from) * factor) }, "timeline");
}

/** @type {(slice: Slice) => string} */
function periodAround({ start_ns, duration_ns }) {
  return periodText(start_ns - duration_ns / 4, start_ns + duration_ns * 1.25);
}

/** @type {(slices: Slice[], suffix: string) => Track[]} */
function tracksOf(slices, suffix) {
  const byNumber = new Map(threads.map((thread) => [thread.number, thread]));
  /** @type {Map<string, Track>} */
  const tracks = new Map();
  const depths = new Int32Array(slices.length);
  slices.forEach((slice, i) => {
    const thread = byNumber.get(slice.thread);
    if (!thread) return;
    const own =
      processes.length === 1
        ? threadTitle(thread)
        : `${processTitle(processes[slice.process - 1])}, thread ${thread.number}`;
    const track = tracks.get(own) ?? { thread, title: own + suffix, lanes: [] };
    tracks.set(own, track);
    depths[i] = slice.parent === null ? 0 : depths[slice.parent] + 1;
    (track.lanes[depths[i]] ??= []).push(slice);
  });
  return [...tracks.values()];
}

/** @type {(slice: Slice) => string} */
function startOf({ process, start_ns }) {
  const epoch = processes[process - 1].epoch_ns;
  return (start_ns / 1e9).toFixed(3) + " s" + (epoch ? ", at " + timeOfDay(epoch + start_ns) : "");
}

/** @type {(slice: Slice) => string} */
function fateOf({ open, cut }) {
  return open ? "not ended" : cut ? "only its profiled part" : "";
}

/** @type {(slice: Slice) => Content[]} */
function describeSlice(slice) {
  const facts = [
    about(slice.estimated, duration(slice.duration_ns)),
    "from " + startOf(slice),
    slice.wait_ns && `waited ${duration(slice.wait_ns)}${slice.call ? " in " + slice.call : ""}`,
    slice.resting && "for events or work",
    slice.usual_ns && `usually ${duration(slice.usual_ns)}`,
    fateOf(slice),
  ];
  return [make("b", "", slice.name), make("div", "", facts.filter(Boolean).join(DOT))];
}

/** @type {(slice: Slice, period: Period, width: number) => HTMLElement} */
function sliceElement(slice, { from, to }, width) {
  const func = slice.function;
  const left = Math.max((slice.start_ns - from) / (to - from), 0);
  const right = Math.min((slice.start_ns + slice.duration_ns - from) / (to - from), 1);
  const kind = slice.rank ? "stall" : slice.resting ? "runtime" : "profiled";
  const element = make("div", "frame " + (func === undefined ? "region" : kind));
  element.style.cssText =
    `left:${100 * left}%;width:max(2px,${100 * (right - left)}% - 1px);` +
    `--shade:${shadeOf(slice.name)};--waited:${percent(slice.wait_ns ?? 0, slice.duration_ns)}`;
  if (slice.rank) element.dataset.rank = String(slice.rank);
  element.classList.toggle("chosen", func === chosenFunction());
  element.classList.toggle("faded", func !== undefined && !isFound(func));
  if ((right - left) * width >= MIN_LABEL_WIDTH) {
    const length = make("span", "", about(slice.estimated, duration(slice.duration_ns)));
    element.append(fitted(slice.name, (right - left) * width), length);
  }
  return element;
}

/** Round times, about eight of them. @type {(period: Period) => HTMLElement[]} */
function axisTicks({ from, to }) {
  const power = 10 ** Math.floor(Math.log10((to - from) / 4));
  const step = power * ([1, 2].find((it) => (to - from) / (it * power) <= 10) ?? 5);
  const decimals = Math.min(Math.max(9 - Math.log10(power), 0), 9);
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.ceil(to / step) - first }, (_, i) => {
    const tick = make("span", "", (((first + i) * step) / 1e9).toFixed(decimals) + " s");
    tick.style.left = (100 * ((first + i) * step - from)) / (to - from) + "%";
    return tick;
  });
}

class Timeline {
  constructor() {
    this.tracks = [...tracksOf(slowCalls, ""), ...tracksOf(regionRuns, ", regions")].sort(
      (a, b) => a.thread.number - b.thread.number,
    );
    /** @type {Map<Element, Slice>} */
    this.drawn = new Map();
    this.axis = make("div", "axis");
    this.remark = make("span", "soft");
    this.chart = Object.assign(make("div", ""), { id: "chart", tabIndex: 0 });
    this.chart.setAttribute("role", "group");
    this.chart.setAttribute("aria-label", "Timeline: + and - zoom, and the arrow keys move");
    const toolbar = make(
      "div",
      "toolbar",
      button("", "Zoom in", () => movePeriod(0.5)),
      button("", "Zoom out", () => movePeriod(2)),
      button("", "Whole run", () => select({ time: "" })),
      this.remark,
    );
    this.element = make("div", "", make("div", "pinned", toolbar, this.axis), this.chart);

    onKeys(this.chart, {
      "+": () => movePeriod(0.5),
      "=": () => movePeriod(0.5),
      "-": () => movePeriod(2),
      ArrowLeft: () => movePeriod(1, 0, -0.2),
      ArrowRight: () => movePeriod(1, 0, 0.2),
    });
    addTooltips(this.chart, (target) => {
      const slice = this.sliceAt(target);
      return slice ? describeSlice(slice) : [];
    });
    this.chart.addEventListener("pointerdown", (event) => event.button === 0 && this.drag(event));
    this.chart.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      movePeriod(2 ** (event.deltaY / WHEEL_PIXELS_TO_DOUBLE), this.across(event));
    });
  }

  /** @type {(target: Element) => Slice | undefined} */
  sliceAt(target) {
    return this.drawn.get(target.closest(".frame") ?? target);
  }

  /** From 0 to 1. @type {(event: MouseEvent) => number} */
  across(event) {
    const { left, width } = this.chart.getBoundingClientRect();
    return Math.min(Math.max((event.clientX - left) / width, 0), 1);
  }

  /**
   * Zooms on the range that is dragged over, or the slice that is clicked.
   * @type {(press: PointerEvent) => void}
   */
  drag(press) {
    const slice = this.sliceAt(/** @type {Element} */ (press.target));
    const band = make("div", "band");
    /** @type {(event: PointerEvent) => number[]} */
    const ends = (event) => [this.across(press), this.across(event)].sort((a, b) => a - b);
    this.chart.append(band);
    this.chart.setPointerCapture(press.pointerId);
    this.chart.onpointermove = (event) => {
      const [left, right] = ends(event);
      band.style.cssText = `left:${100 * left}%;width:${100 * (right - left)}%`;
    };
    this.chart.onpointerup = this.chart.onpointercancel = (event) => {
      this.chart.onpointermove = this.chart.onpointerup = this.chart.onpointercancel = null;
      band.remove();
      if (event.type === "pointercancel") return;
      const { from, to } = chosenPeriod();
      const [start, end] = ends(event).map((share) => from + share * (to - from));
      if (Math.abs(event.clientX - press.clientX) >= SHORTEST_DRAG)
        select({ time: periodText(start, end) });
      else if (slice)
        chooseFunction(slice.function ?? chosenFunction(), { time: periodAround(slice) });
    };
  }

  /** @type {() => void} */
  draw() {
    const period = chosenPeriod();
    const width = this.chart.clientWidth;
    const tracks = this.tracks.filter((track) => inScope(track.thread.number));
    const within = tracks
      .flatMap((track) => track.lanes.flat())
      .filter((it) => it.start_ns < period.to && it.start_ns + it.duration_ns > period.from);
    const longest = new Set(
      within.sort((a, b) => b.duration_ns - a.duration_ns).slice(0, MAX_SLICES),
    );
    this.drawn.clear();
    this.chart.replaceChildren();
    for (const { title, lanes } of tracks) {
      const kept = lanes.map((lane) => lane.filter((slice) => longest.has(slice)));
      const deepest = kept.findLastIndex((lane) => lane.length > 0) + 1;
      const depth =
        selection.time || tracks.length === 1 ? deepest : Math.min(deepest, OVERVIEW_LANES);
      if (depth === 0) continue;
      const track = make("div", "track");
      track.style.height = depth * LANE_HEIGHT + "px";
      kept.slice(0, depth).forEach((lane, row) => {
        for (const slice of lane) {
          const element = sliceElement(slice, period, width);
          element.style.top = row * LANE_HEIGHT + "px";
          this.drawn.set(track.appendChild(element), slice);
        }
      });
      const cut = depth < deepest ? "zoom in for deeper calls" : "";
      this.chart.append(make("h3", "", title, make("span", "tag", cut)), track);
    }
    this.axis.replaceChildren(...axisTicks(period));
    this.remark.textContent =
      longest.size < within.length
        ? `The longest ${count(longest.size)} of ${count(within.length)}: zoom in for the rest.`
        : "Drag to zoom. Only slow calls are kept: stalls are red, and idle waits grey. The dark line is waiting.";
  }
}

/** @type {(panel: HTMLElement) => () => void} */
function timelineView(panel) {
  const timeline = new Timeline();
  panel.append(timeline.element);
  return () => timeline.draw();
}
