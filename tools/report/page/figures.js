// Adds the profile up for the chosen threads and metric. To hold the sums of every choice would make
// the page many times larger, so it repeats sum/'s additions, and a test holds it to their results.

/**
 * @typedef {{self: Float64Array, total: Float64Array, calls: Float64Array}} Sums
 * @typedef {{total: number, paths: Sums, functions: Sums, listed: number[],
 *     partial: Uint8Array}} Figures A `partial` function also ran on other threads.
 * @typedef {{func: number, total: number, calls: number}} Neighbour
 */

/** The parts of the selection that change the figures. @type {Part[]} */
const SCOPE = ["metric", "rank", "thread"];

/** The index of the group that the chosen rank is in. @type {() => number} */
function chosenGroup() {
  const rank = selection.rank ? Number(selection.rank) : NaN;
  return rankGroups.findIndex(({ first, last }) => first <= rank && rank <= last);
}

/** @type {() => string} */
function chosenMetric() {
  if (chosenGroup() !== NONE) return profile.metric;
  return metrics.includes(selection.metric) ? selection.metric : profile.metric;
}

/**
 * Their numbers, or null for all. The choice is a thread's number, or p and a process's.
 * @type {() => ?Set<number>}
 */
const chosenThreads = derived(SCOPE, () => {
  const chosen = threads.filter((it) =>
    [String(it.number), "p" + it.process].includes(selection.thread),
  );
  return diff || chosenGroup() !== NONE || chosen.length === 0
    ? null
    : new Set(chosen.map((it) => it.number));
});

/** @type {(thread: number) => boolean} */
function inScope(thread) {
  return chosenThreads()?.has(thread) ?? true;
}

/**
 * Returns what a share costs. Whoever chooses a thread wants to see it, idle or not.
 * @type {(table: Columns["whole"], withIdle?: boolean) => (share: number) => number}
 */
function costOfShares({ running, waiting, idle }, withIdle = chosenThreads() !== null) {
  const metric = chosenMetric();
  const works = Number(metric !== "wait");
  const waits = Number(metric === "wait" || metric === "wall");
  const idles = Number(withIdle) * waits;
  return (share) => works * running[share] + waits * waiting[share] + idles * idle[share];
}

/**
 * Adds up the chosen threads' rows of a table, wherever they agree in the `keys`. Sums are of the
 * mean run.
 * @template {string} Name
 * @param {Record<Name | "thread", number[]>} table
 * @param {Name[]} keys
 * @param {Name[]} summed
 * @returns {Record<Name, number>[]}
 */
function mergeThreads(table, keys, summed) {
  const merged = new Map();
  table.thread.forEach((thread, i) => {
    if (!inScope(thread)) return;
    const key = keys.map((name) => table[name][i]).join();
    if (!merged.has(key)) merged.set(key, Object.fromEntries(keys.map((it) => [it, table[it][i]])));
    const sum = merged.get(key);
    for (const name of summed) sum[name] = (sum[name] ?? 0) + table[name][i] / runs;
  });
  return [...merged.values()];
}

/** @type {(length: number) => Sums} */
function emptySums(length) {
  const zeros = () => new Float64Array(length);
  return { self: zeros(), total: zeros(), calls: zeros() };
}

/** @type {() => boolean} */
function isWhole() {
  return !chosenThreads() && chosenGroup() === NONE;
}

/** @type {(byPath: Sums, present: Uint8Array, partial: Uint8Array) => void} */
function addThreadShares(byPath, present, partial) {
  const { shares } = columns;
  const only = chosenThreads();
  const costOf = costOfShares(columns.shares);
  const { self, calls } = byPath;
  for (let share = 0; share < shares.path.length; share++) {
    const path = shares.path[share];
    if (only && !only.has(shares.thread[share])) {
      partial[paths.func[path]] = 1;
      continue;
    }
    self[path] += costOf(share) / runs;
    calls[path] += shares.calls[share] / runs;
    if (only) present[paths.func[path]] = 1;
  }
}

/**
 * Calls are not kept by rank.
 * @type {(byPath: Sums, present: Uint8Array, partial: Uint8Array) => void}
 */
function addRankShares(byPath, present, partial) {
  const shares = columns.rank_shares;
  const group = chosenGroup();
  shares.path.forEach((path, share) => {
    if (shares.group[share] !== group) return;
    byPath.self[path] += shares.self[share];
    present[paths.func[path]] = 1;
  });
  partial.fill(1);
}

/** @type {() => Figures} */
const figures = derived(SCOPE, () => {
  const byPath = emptySums(pathCount);
  const present = new Uint8Array(functions.length).fill(Number(isWhole()));
  const partial = new Uint8Array(functions.length);
  (chosenGroup() === NONE ? addThreadShares : addRankShares)(byPath, present, partial);
  let total = 0;
  for (let path = pathCount - 1; path >= 0; path--) {
    total += byPath.self[path];
    byPath.total[path] += byPath.self[path];
    if (paths.parent[path] !== NONE) byPath.total[paths.parent[path]] += byPath.total[path];
  }

  const byFunction = emptySums(functions.length);
  const countedUpTo = new Int32Array(functions.length); // so that recursion counts once
  for (let path = 0; path < pathCount; path++) {
    const func = paths.func[path];
    byFunction.self[func] += byPath.self[path];
    byFunction.calls[func] += byPath.calls[path];
    if (path < countedUpTo[func]) continue;
    byFunction.total[func] += byPath.total[path];
    countedUpTo[func] = pathEnds[path];
  }
  const listed = functions
    .map((_, func) => func)
    .filter((func) => present[func] || byFunction.total[func]);
  // Arcs are exact, but do not know their threads.
  for (const func of listed)
    if (!partial[func]) byFunction.calls[func] = (functions[func].calls ?? 0) / runs;
  return { total, paths: byPath, functions: byFunction, listed, partial };
});

/** @type {(column: number[], value: number) => number[]} */
function indexesOf(column, value) {
  const found = [];
  for (let at = column.indexOf(value); at !== NONE; at = column.indexOf(value, at + 1))
    found.push(at);
  return found;
}

/** Those of its callees, in order. @type {(func: number) => Int32Array} */
function pathsUnder(func) {
  const found = [];
  for (const parent of indexesOf(paths.func, func))
    for (let path = parent + 1; path < pathEnds[parent]; path = pathEnds[path]) found.push(path);
  return Int32Array.from(found).sort();
}

/**
 * Costliest first. A caller has only the cost that enters the function, so recursion counts once.
 * @type {(func: number, end: "caller"|"callee") => Neighbour[]}
 */
function neighboursOf(func, end) {
  const { paths: sums, partial, listed } = figures();
  const present = new Set(listed);
  let enteredUpTo = 0;
  const whole = isWhole();
  /** @type {Map<number, Neighbour & {countedUpTo: number}>} */
  const found = new Map();
  /** @type {(other: number) => Neighbour & {countedUpTo: number}} */
  const rowOf = (other) => {
    const row = found.get(other) ?? { func: other, total: 0, calls: 0, countedUpTo: 0 };
    found.set(other, row);
    return row;
  };
  // An arc is the last step of a path.
  for (const path of end === "caller" ? indexesOf(paths.func, func) : pathsUnder(func)) {
    const parent = paths.parent[path];
    const recurs = end === "caller" && path < enteredUpTo;
    enteredUpTo = Math.max(enteredUpTo, pathEnds[path]);
    if (parent === NONE) continue;
    if (!whole && !sums.total[path] && !sums.calls[path]) continue;
    const row = rowOf(paths.func[end === "caller" ? parent : path]);
    if (partial[paths.func[path]]) row.calls += sums.calls[path];
    if (recurs || path < row.countedUpTo) continue;
    row.total += sums.total[path];
    row.countedUpTo = pathEnds[path];
  }
  const { arcs } = columns;
  const near = end === "caller" ? arcs.callee : arcs.caller;
  for (const arc of indexesOf(near, func))
    if (!partial[arcs.callee[arc]] && present.has(arcs[end][arc]))
      rowOf(arcs[end][arc]).calls = arcs.calls[arc] / runs;
  return [...found.values()].sort((a, b) => b.total - a.total || b.calls - a.calls);
}

/** Each function's names, one a line. @type {() => string[]} */
const searchedTexts = derived([], () => {
  const { strings, instances } = columns;
  const texts = functions.map((it, func) =>
    [it.name, strings[columns.functions.stem[func]], it.full_name, libraryOf(it)].join("\n"),
  );
  instances.func.forEach((func, i) => (texts[func] += "\n" + strings[instances.name[i]]));
  return texts.map((text) => text.toLowerCase());
});

/** Any part of a name, or a glob as for --focus. @type {() => (names: string) => boolean} */
const searchTest = derived(["search"], () => {
  const wanted = selection.search.trim().toLowerCase();
  const plain = wanted.replace(/[\\^$.+()[\]{}|]/g, "\\$&");
  const glob = new RegExp(`(^|::)${plain.replace(/\*+/g, ".*").replaceAll("?", ".")}$`, "m");
  return (names) => names.includes(wanted) || glob.test(names);
});

/** A flag for each function, or null if nothing is searched for. @type {() => ?Uint8Array} */
const matches = derived(["search"], () =>
  selection.search.trim()
    ? Uint8Array.from(searchedTexts(), (it) => Number(searchTest()(it)))
    : null,
);

/** @type {(func: number) => boolean} */
function isFound(func) {
  return matches()?.[func] !== 0;
}

/** The cost of the paths through any that are flagged. @type {(flags: Uint8Array) => number} */
function costThrough(flags) {
  const { total } = figures().paths;
  let sum = 0;
  for (let path = 0; path < pathCount;) {
    const flagged = flags[paths.func[path]];
    if (flagged) sum += total[path];
    path = flagged ? pathEnds[path] : path + 1;
  }
  return sum;
}

/**
 * Which of a function's figures are estimates.
 * @type {(func: number) => Record<keyof Sums, boolean>}
 */
function estimatesOf(func) {
  const metric = chosenMetric();
  const marks = marksIn(
    columns.functions[metric === "wait" || metric === "wall" ? metric : "cpu"][func],
  );
  const { counted, patched } = functions[func];
  const { functions: sums, partial } = figures();
  return {
    self: marks.self && sums.self[func] > 0,
    total: marks.total && sums.total[func] > 0,
    calls: marks.calls || (counted && !patched && partial[func] === 1),
  };
}
