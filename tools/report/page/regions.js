// The named regions, with the chosen threads merged.

/**
 * @typedef {{name: string, depth: number, count: number, total: number, min: number, max: number,
 *     unclosed: number, children: Map<string, Region>}} Region
 */

const MAX_INDENT = 20;
const NO_TIMES = { count: 0, total: 0, min: Infinity, max: 0, unclosed: 0 };

/** @type {(name: string, depth: number) => Region} */
function newRegion(name, depth) {
  return { name, depth, ...NO_TIMES, children: new Map() };
}

/** Depth first, and longest first. @type {() => Region[]} */
function sumRegions() {
  const { regions, strings } = columns;
  const root = newRegion("", -1);
  /** @type {Region[]} */
  const sums = [];
  regions.thread.forEach((thread, i) => {
    if (!inScope(thread)) return;
    const { children, depth } = sums[regions.parent[i]] ?? root;
    const name = strings[regions.name[i]];
    const sum = (sums[i] = children.get(name) ?? newRegion(name, depth + 1));
    children.set(name, sum);
    sum.count += regions.count[i] / runs;
    sum.total += regions.total[i] / runs;
    sum.unclosed += regions.unclosed[i];
    sum.max = Math.max(sum.max, regions.max[i]);
    if (regions.count[i] > 0) sum.min = Math.min(sum.min, regions.min[i]);
  });
  const rows = [];
  for (let stack = [root], region; (region = stack.pop());) {
    rows.push(region);
    for (const child of [...region.children.values()].sort((a, b) => a.total - b.total))
      stack.push(child);
  }
  return rows.slice(1);
}

/** @type {(panel: HTMLElement) => () => void} */
function regionsView(panel) {
  let whole = 0;
  /** @type {(region: Region) => Content[]} */
  const label = (region) => {
    const name = make("span", "name", region.name);
    name.style.marginLeft = Math.min(region.depth, MAX_INDENT) * 20 + "px";
    const unclosed = region.unclosed ? `not ended ${count(region.unclosed)}\u00d7` : "";
    return [name, make("span", "tag", unclosed)];
  };
  /** @type {(region: Region, ns: number) => Content[]} */
  const extreme = (region, ns) => [region.count && !profile.window ? duration(ns) : ""];
  const rows = () => {
    const all = sumRegions();
    whole = all.reduce((sum, region) => sum + (region.depth ? 0 : region.total), 0);
    return all;
  };
  return tableView(panel, SCOPE, rows, {
    id: "regions",
    label: "Regions",
    columns: [
      { title: "Region", wide: true, show: label },
      { title: "Elapsed", show: (it) => [duration(it.total), shareBar(it.total, whole)] },
      { title: "Count", show: (it) => [count(it.count)] },
      { title: "Mean", show: (it) => [duration(it.count ? it.total / it.count : null)] },
      { title: "Min", show: (it) => extreme(it, it.min) },
      { title: "Max", show: (it) => extreme(it, it.max) },
    ],
  });
}
