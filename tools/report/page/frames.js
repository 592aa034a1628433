// The flame graph's frames. They are made only when wide enough to see, so their number depends on
// the window and not on the profile.

/**
 * Top down, a frame stands for one `path`. Bottom up, it stands for every path that ends in the
 * same functions: `climbs` holds each one's self cost, and its next ancestor to be followed.
 * @typedef {{next: number[], amounts: number[]}} Climbs
 * @typedef {{func: number, parent: ?Frame, total: number, path: number, climbs?: Climbs}} Frame
 * @typedef {(func: number, total: number) => boolean} FrameTest
 */

/** The earlier side of a comparison has only whole paths. @type {() => boolean} */
function isBottomUp() {
  return selection.direction === "up" && !diff;
}

/** @type {() => Frame} */
const rootFrame = derived([...SCOPE, "direction"], () => {
  const { total, paths: sums } = figures();
  const root = { func: NONE, parent: null, total, path: NONE };
  if (!isBottomUp()) return root;
  const next = [...sums.self.keys()].filter((path) => sums.self[path] > 0);
  return { ...root, climbs: { next, amounts: next.map((path) => sums.self[path]) } };
});

/** @type {(parent: Frame, wanted: FrameTest) => Frame[]} */
function calleeFrames(parent, wanted) {
  const { total } = figures().paths;
  const end = parent.path === NONE ? pathCount : pathEnds[parent.path];
  const frames = [];
  for (let path = parent.path + 1; path < end; path = pathEnds[path])
    if (total[path] > 0 && wanted(paths.func[path], total[path]))
      frames.push({ func: paths.func[path], parent, total: total[path], path });
  return frames;
}

/** This is all zeros between calls of callerFrames. */
const climbTotals = new Float64Array(functions.length);

/** @type {(parent: Frame, climbs: Climbs, wanted: FrameTest) => Frame[]} */
function callerFrames(parent, { next, amounts }, wanted) {
  for (let i = 0; i < next.length; i++) climbTotals[paths.func[next[i]]] += amounts[i];
  /** @type {Map<number, Required<Frame>>} */
  const frames = new Map();
  for (let i = 0; i < next.length; i++) {
    const func = paths.func[next[i]];
    const total = climbTotals[func];
    climbTotals[func] = 0;
    if (total > 0 && wanted(func, total))
      frames.set(func, { func, parent, total, path: NONE, climbs: { next: [], amounts: [] } });
    if (paths.parent[next[i]] === NONE) continue;
    const climbs = frames.get(func)?.climbs;
    climbs?.next.push(paths.parent[next[i]]);
    climbs?.amounts.push(amounts[i]);
  }
  return [...frames.values()];
}

/** Widest first. @type {(frame: Frame, wanted: FrameTest) => Frame[]} */
function childrenOf(frame, wanted) {
  const frames = frame.climbs
    ? callerFrames(frame, frame.climbs, wanted)
    : calleeFrames(frame, wanted);
  return frames.sort((a, b) => b.total - a.total || a.func - b.func);
}

/** Follows the zoom for as long as the chosen figures have such a path. @type {() => Frame} */
const zoomedFrame = derived([...SCOPE, "direction", "zoom"], () => {
  let frame = rootFrame();
  for (const key of selection.zoom ? selection.zoom.split("\n") : []) {
    const wanted = functionsByKey.get(key);
    const [child] = childrenOf(frame, (func) => func === wanted);
    if (!child) break;
    frame = child;
  }
  return frame;
});

/** @type {() => number} */
function deepestPath() {
  const depths = new Int32Array(pathCount);
  paths.parent.forEach((parent, path) => (depths[path] = parent === NONE ? 1 : depths[parent] + 1));
  return depths.reduce((most, depth) => Math.max(most, depth), 0);
}

/** From the root down. @type {(frame: Frame) => Frame[]} */
function lineageOf(frame) {
  const frames = [frame];
  for (let above = frame.parent; above; above = above.parent) frames.push(above);
  return frames.reverse();
}

/** @type {(frame: Frame) => string} */
function zoomOnFrame(frame) {
  const below = lineageOf(frame).slice(1);
  return below.map((it) => functionKeys[it.func]).join("\n");
}

/**
 * Shows its costliest path, or bottom up its own cost.
 * @type {(func: number) => Partial<Choices>}
 */
function zoomOnFunction(func) {
  if (isBottomUp() && figures().functions.self[func] > 0) return { zoom: functionKeys[func] };
  const { total } = figures().paths;
  let best = NONE;
  for (let path = 0; path < pathCount; path++)
    if (paths.func[path] === func && (best === NONE || total[path] > total[best])) best = path;
  const keys = [];
  for (let path = best; path !== NONE; path = paths.parent[path])
    keys.push(functionKeys[paths.func[path]]);
  return { direction: "", zoom: keys.reverse().join("\n") };
}
