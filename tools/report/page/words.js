// How figures and names are spelt.

/** @type {Record<string, string>} */
const METRIC_TITLES = { cpu: "CPU time", wait: "Waiting", wall: "Elapsed time" };

const AT_LEAST = "\u2265";

const DOT = " \u00b7 ";
const wholeNumbers = new Intl.NumberFormat("en-US");

/** Three significant digits. @type {(value: number, units: string[]) => string} */
function scaled(value, units) {
  let step = 0;
  for (; value >= 999.5 && step < units.length - 1; step++) value /= 1000;
  const decimals = step === 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
  return value.toFixed(decimals) + units[step];
}

/** @type {(ns: number | null | undefined) => string} */
function duration(ns) {
  return typeof ns === "number" ? scaled(ns, [" ns", " \u00b5s", " ms", " s"]) : "";
}

/** @type {(amount: number) => string} */
function cost(amount) {
  if (profile.unit === "nanoseconds") return duration(amount);
  return scaled(amount, ["", " k", " M", " G", " T"]);
}

/** @type {(amount: ?number) => string} */
function count(amount) {
  return amount === null ? "" : wholeNumbers.format(Math.floor(amount + 1e-6));
}

/** @type {(amount: number, noun: string) => string} */
function counted(amount, noun) {
  return `${count(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** @type {(amount: number, whole: number) => string} */
function percent(amount, whole) {
  return (whole ? (100 * amount) / whole : 0).toFixed(1) + "%";
}

/** @type {(estimate: boolean, figure: string) => string} */
function about(estimate, figure) {
  return estimate && figure ? "~" + figure : figure;
}

/**
 * Which figures of a row are estimates.
 * @type {(cell: number) => Record<keyof Sums, boolean>}
 */
function marksIn(cell) {
  return { self: (cell & 1) > 0, total: (cell & 2) > 0, calls: (cell & 4) > 0 };
}

/** @type {(before: number, after: number) => string} */
function growth(before, after) {
  if (before === 0) return after === 0 ? "" : "new";
  if (after >= 10 * before) return "\u00d7" + count(Math.round(after / before));
  return (after < before ? "\u2212" : "+") + percent(Math.abs(after - before), before);
}

/** @type {(file: string) => string} */
function baseName(file) {
  return file.slice(file.lastIndexOf("/") + 1);
}

/** Empty for the program's own. @type {(func: Func) => string} */
function libraryOf(func) {
  return func.kind === "runtime" || func.module === profile.program ? "" : baseName(func.module);
}

/** @type {(func: Func) => string} */
function tagOf(func) {
  return func.kind === "inlined" ? "inlined" : libraryOf(func);
}

/** @type {(thread: Thread) => string} */
function threadTitle(thread) {
  const id = thread.threads > 1 ? counted(thread.threads, "thread") : thread.tid;
  return `${thread.number}: ${thread.name} (${id})`;
}

/** @type {(process: Process) => string} */
function processTitle({ pid, title }) {
  return `${title} (${pid})`;
}

/** In the reader's time zone. @type {(ns: number) => string} */
function timeOfDay(ns) {
  return new Date(ns / 1e6).toLocaleTimeString("en-GB", {
    hour: "2-digit",
    minute: "2-digit",
    second: "2-digit",
    fractionalSecondDigits: 3,
  });
}
