// Where threads were off the CPU, by function and blocking call.

/** @typedef {{func: number, call: string, idle: boolean, count: number, ns: number}} Wait */

/** @type {() => Wait[]} */
function sumWaits() {
  const { waits, strings } = columns;
  // Whoever chooses a thread wants to see it, idle or not.
  const idle = chosenThreads() ? waits.idle.map(() => 0) : waits.idle;
  const merged = mergeThreads({ ...waits, idle }, ["func", "call", "idle"], ["count", "ns"]);
  return merged.map((it) => ({ ...it, call: strings[it.call] ?? "", idle: it.idle === 1 }));
}

/** @type {(panel: HTMLElement) => () => void} */
function waitsView(panel) {
  let whole = 0;
  /** @type {Table<Blocked>} */
  const blocked = new Table({
    id: "blocked",
    label: "Blocked threads",
    page: 10,
    choose: (it) => openFunction(it.function ?? NONE, ""),
    columns: [
      {
        title: profile.running ? "Blocked now" : "Blocked at the end",
        wide: true,
        show: (it) => (it.function === null ? [] : functionLabel(it.function)),
      },
      { title: "In", show: (it) => [it.call ?? ""] },
      { title: "Thread", show: (it) => [String(it.thread)] },
      { title: "So far", show: (it) => [duration(it.wait_ns)] },
    ],
  });
  panel.append(blocked.element);
  const rows = () => {
    blocked.setRows(profile.blocked.filter((it) => inScope(it.thread)));
    blocked.element.hidden = blocked.rows.length === 0;
    const waits = sumWaits();
    whole = waits.reduce((sum, wait) => sum + (wait.idle ? 0 : wait.ns), 0);
    return waits.filter((wait) => isFound(wait.func));
  };
  return tableView(panel, ROW_PARTS, rows, {
    id: "waits",
    label: "Waiting",
    isChosen: (wait) => wait.func === chosenFunction(),
    sortedBy: "Waiting",
    eager: true,
    choose: (wait, gesture) => openFunction(wait.func, gesture),
    columns: [
      { title: "Function", wide: true, show: (it) => functionLabel(it.func) },
      { title: "Blocked in", key: (it) => it.call, show: (it) => [it.call] },
      { title: "Times", key: (it) => it.count, show: (it) => [count(it.count || null)] },
      {
        title: "Waiting",
        hint: "Idle time, in which a pool waited for work, comes last and has no share",
        key: (it) => (it.idle ? -1 / it.ns : it.ns),
        show: (it) => [
          about(Boolean(functions[it.func].wait_split), duration(it.ns)),
          it.idle ? make("span", "share", "idle") : shareBar(it.ns, whole),
        ],
      },
    ],
  });
}
