// The calls that took far longer than their function's usual one. Each leads to the timeline.

const stalls = slowCalls.filter((call) => call.rank);

/** @type {(panel: HTMLElement) => () => void} */
function stallsView(panel) {
  /** @type {(title: string, ns: (call: Slice) => number | null | undefined) => Column<Slice>} */
  const timeColumn = (title, ns) => ({
    title,
    key: (it) => ns(it) ?? -1,
    show: (it) => [about(it.estimated, duration(ns(it)))],
  });
  const rows = () => stalls.filter((it) => inScope(it.thread) && isFound(it.function ?? NONE));
  return tableView(panel, ROW_PARTS, rows, {
    id: "stalls",
    label: "Slow calls",
    sortedBy: "Over usual",
    choose: (call) => {
      chooseFunction(call.function ?? NONE, { tab: "timeline", time: periodAround(call) });
      const drawn = document.querySelector(`#chart [data-rank="${call.rank}"]`);
      drawn?.scrollIntoView({ block: "center" });
    },
    columns: [
      {
        title: "Function",
        wide: true,
        show: (it) => [...functionLabel(it.function ?? NONE), make("span", "tag", fateOf(it))],
      },
      { title: "Blocked in", key: (it) => it.call ?? "", show: (it) => [it.call ?? ""] },
      { title: "Thread", key: (it) => it.thread, show: (it) => [String(it.thread)] },
      { title: "Start", key: (it) => it.start_ns, show: (it) => [startOf(it)] },
      timeColumn("Elapsed", (it) => it.duration_ns),
      timeColumn("Waiting", (it) => it.wait_ns),
      timeColumn("Usual", (it) => it.usual_ns),
      timeColumn("Over usual", (it) => it.duration_ns - (it.usual_ns ?? 0)),
    ],
  });
}
