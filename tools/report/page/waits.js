// Where threads were off the CPU, by function and blocking call.

/** @typedef {{func: number, call: string, idle: boolean, count: number, ns: number}} Wait */

/** @type {() => Wait[]} */
function sumWaits() {
  const { waits, strings } = columns;
  /** @type {Map<string, Wait>} */
  const merged = new Map();
  waits.func.forEach((func, i) => {
    if (!inScope(waits.thread[i])) return;
    const idle = waits.idle[i] === 1 && !chosenThreads();
    const key = `${func} ${waits.call[i]} ${idle}`;
    const sum = merged.get(key) ?? {
      func,
      call: strings[waits.call[i]] ?? "",
      idle,
      count: 0,
      ns: 0,
    };
    sum.count += waits.count[i] / runs;
    sum.ns += waits.ns[i] / runs;
    merged.set(key, sum);
  });
  return [...merged.values()];
}

/** @type {(panel: HTMLElement) => () => void} */
function waitsView(panel) {
  let whole = 0;
  /** @type {Table<Wait>} */
  const table = new Table({
    id: "waits",
    label: "Waiting",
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
  panel.append(blocked.element, table.element);
  const fill = derived(ROW_PARTS, () => {
    blocked.setRows(profile.blocked.filter((it) => inScope(it.thread)));
    blocked.element.hidden = blocked.rows.length === 0;
    const waits = sumWaits();
    whole = waits.reduce((sum, wait) => sum + (wait.idle ? 0 : wait.ns), 0);
    table.setRows(waits.filter((wait) => isFound(wait.func)));
  });
  return () => {
    fill();
    table.mark((wait) => wait.func === chosenFunction());
  };
}
