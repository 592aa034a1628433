// The page's data. `profile` and `diff` are as --format=json writes them, without the tables that
// merge threads, and `columns` is from columns.c.
"use strict";

/**
 * @typedef {{low_ns: number, high_ns: number, calls: number}} Bar
 * @typedef {{name: string, full_name: string, module: string, kind: string, file: ?string,
 *     line: ?number, calls: ?number, slowest_ns: ?number, untimed: boolean,
 *     counted: boolean, patched?: boolean, wait_split?: boolean, p50_ns?: ?number,
 *     p99_ns?: ?number, spread?: Bar[]}} Func
 * @typedef {{number: number, process: number, tid: number, name: string, threads: number,
 *     blocked_ns?: ?number, ready_ns?: ?number, wait_ns?: number, idle_ns?: number}} Thread
 * @typedef {{number: number, pid: number, title: string, epoch_ns: ?number, start_ns: number,
 *     wall_ns: number, total: number, wait_ns: ?number, function: ?number, idle: boolean,
 *     shares_threads: boolean}} Process
 * @typedef {{thread: number, function: ?number, call: ?string, wait_ns: number}} Blocked
 * @typedef {{name: string, process: number, thread: number, start_ns: number, duration_ns: number,
 *     wait_ns: ?number, open: boolean, estimated: boolean, cut: boolean, parent: ?number,
 *     function?: number, usual_ns?: ?number, rank?: ?number, call?: ?string,
 *     resting?: boolean}} Slice
 * @typedef {{file: string, lines: {line: number, text: string}[]}} Source
 * @typedef {{program: string, metric: string, unit: string, profiles: number, estimated: boolean,
 *     selected_of: ?number, overhead: number, wall_ns: ?number, wait_ns?: number,
 *     idle_ns?: number, samples: number, notes: string[], cut_short: boolean, running: boolean,
 *     window: boolean, runs: number, started_at_ns: ?number, processes: Process[], blocked: Blocked[],
 *     functions: Func[], threads: Thread[], sources: Source[], slow_calls?: Slice[],
 *     region_runs?: Slice[], parallel?: Parallel, ranks?: Ranks}} Profile
 *
 * @typedef {{number: number, work_ns: number, barrier_ns: number, lock_ns: number}} Member
 * @typedef {{name: string, function: ?number, nested: boolean, runs: number, elapsed_ns: number,
 *     imbalance_ns: number, overhead_ns: number, threads: Member[]}} ParallelRegion
 * @typedef {{serial_ns: number, parallel_ns: number, serial_share: ?number,
 *     speedup_limit: ?number, regions: ParallelRegion[]}} Parallel
 *
 * @typedef {{least: number, least_rank: number, mean: number, greatest: number,
 *     greatest_rank: number, groups: number[]}} CostRange
 * @typedef {{rank: number, elapsed_ns: number, total: number, mpi: ?number,
 *     compute: ?number, wait_ns: ?number, blocked_ns: ?number}} Rank
 * @typedef {{first: number, last: number}} RankGroup
 * @typedef {{slowest: ?number, list: Rank[], groups: RankGroup[],
 *     functions: {function: number, self: CostRange, total: CostRange}[],
 *     mpi_calls: {name: string, total: CostRange}[]}} Ranks
 *
 * @typedef {{self: number, calls: number, calls_at_least: boolean}} ChangeSide
 * @typedef {{name: string, library: ?string, rank: number, noise: number, significant: boolean,
 *     before: ?ChangeSide, after: ?ChangeSide}} Change
 * @typedef {{runs: number, total: number, notes: string[]}} DiffSide
 * @typedef {{before: DiffSide, after: DiffSide, noise: number, significant: boolean,
 *     functions: Change[]}} Diff
 */

/**
 * Paths are in depth-first order, and a share is one thread's part of a path. A `thread` is a
 * thread's number, `func` is an index into the functions, and `stem`, `file`, `call` and `name` are
 * indexes into `strings`. `functions` has a row for each function, with its place and its marks
 * under each metric, and `changes` has one for each path.
 * @typedef {object} Columns
 * @property {Record<"stem"|"file"|"line"|"cpu"|"wait"|"wall", number[]>} functions
 * @property {Record<"func"|"name", number[]>} instances
 * @property {Record<"parent"|"func"|"marks", number[]>} paths
 * @property {Record<"running"|"waiting"|"idle", number[]>} whole
 * @property {Record<"caller"|"callee"|"calls", number[]>} arcs
 * @property {Record<"path"|"thread"|"calls"|"running"|"waiting"|"idle", number[]>} shares
 * @property {Record<"thread"|"file"|"line"|"func"|"self"|"inlined", number[]>} lines
 * @property {Record<"path"|"group"|"self", number[]>} rank_shares
 * @property {Record<"thread"|"func"|"call"|"idle"|"count"|"ns", number[]>} waits
 * @property {Record<"parent"|"thread"|"name"|"count"|"total"|"min"|"max"|"unclosed",
 *     number[]>} regions
 * @property {Record<"before"|"after", number[]>} changes
 * @property {?string} footnote
 * @property {number} gone
 * @property {string[]} strings
 */

/** The index of no row. */
const NONE = -1;

/** @type {(id: string) => any} */
function embedded(id) {
  const script = byId(id);
  script.remove();
  return JSON.parse(script.textContent ?? "");
}

/** @type {Profile} */
const profile = embedded("profile");
/** @type {Columns} */
const columns = embedded("columns");
/** @type {?Diff} */
const diff = embedded("diff");

const functions = profile.functions;
const paths = columns.paths;
const pathCount = paths.func.length;
const threads = [...profile.threads].sort((a, b) => a.number - b.number);
/** A comparison shows the mean run. */
const runs = diff?.after.runs ?? 1;
const processes = [...profile.processes].sort((a, b) => a.number - b.number);
const hasWaits = profile.wait_ns !== undefined;

/** Those that can be chosen. */
const rankGroups = (!diff && columns.rank_shares.path.length > 0 && profile.ranks?.groups) || [];

/** A page of waiting has no CPU times, and a comparison is of one metric. */
const metrics =
  hasWaits && profile.metric !== "wait" && !diff ? ["cpu", "wait", "wall"] : [profile.metric];

/** For each path, the index after its last descendant. */
const pathEnds = new Int32Array(pathCount);
for (let path = pathCount - 1; path >= 0; path--) {
  const parent = paths.parent[path];
  pathEnds[path] ||= path + 1;
  if (parent !== NONE) pathEnds[parent] ||= pathEnds[path];
}

/** Where its source link leads. @type {(func: number) => ?Place} */
function placeOf(func) {
  const { file, line } = columns.functions;
  return line[func] ? { file: columns.strings[file[func]], line: line[func] } : null;
}
