// Puts the page together, and owns the theme and the keys that work anywhere.

/** @type {(event: KeyboardEvent) => void} */
function onKey(event) {
  const box = byId("search");
  if (event.key === "/" && event.target !== box) {
    event.preventDefault();
    box.focus();
  } else if (event.key === "Escape") {
    event.preventDefault();
    select({ search: "", zoom: "", time: "" });
  }
}

/** @type {(dark: boolean) => void} */
function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  byId("theme").textContent = dark ? "Light" : "Dark";
  byId("theme").onclick = () => setTheme(!dark);
}

/** Those that the profile has something for. @type {() => View[]} */
function availableViews() {
  /** @type {[unknown, string, string, View["build"]][]} */
  const views = [
    [diff, "changes", "Changes", changesView],
    [true, "functions", "Functions", functionsView],
    [columns.lines.line.length, "lines", "Lines", linesView],
    [true, "source", "Source", sourceView],
    [columns.waits.ns.length, "waits", "Waiting", waitsView],
    [stalls.length, "stalls", "Slow calls", stallsView],
    [slowCalls.length + regionRuns.length, "timeline", "Timeline", timelineView],
    [columns.regions.name.length, "regions", "Regions", regionsView],
    [profile.parallel?.regions.length, "parallel", "Parallel", parallelView],
    [profile.ranks && !diff, "ranks", "Ranks", ranksView],
    [processes.length > profile.runs && !diff, "processes", "Processes", processesView],
    [threads.length > 1 && !diff, "threads", "Threads", threadsView],
  ];
  return views.filter(([has]) => has).map(([, id, title, build]) => ({ id, title, build }));
}

/** @type {() => void} */
function main() {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
  setTheme(prefersDark.matches);

  readAddress();
  window.addEventListener("popstate", readAddress);
  document.addEventListener("keydown", onKey);
  buildSummary();
  new FlameGraph();
  buildDetail();
  const views = availableViews();
  const hasOnlyRegions = columns.regions.name.length > 0 && functions.every((it) => !it.calls);
  buildTabs(views, hasOnlyRegions ? "regions" : views[0].id);
}

main();
