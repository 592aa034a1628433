// The tables of threads and of processes. A row narrows every other view to itself.

/** @typedef {{thread: Thread, total: number, hottest: number}} ThreadSum */

/** Each thread's shares, by its number. @type {() => Map<number, number[]>} */
const sharesByThread = derived([], () => {
  const lists = new Map(threads.map((thread) => [thread.number, /** @type {number[]} */ ([])]));
  columns.shares.thread.forEach((thread, share) => lists.get(thread)?.push(share));
  return lists;
});

/** @type {() => ThreadSum[]} */
const threadSums = derived(["metric", "rank"], () => {
  const costOf = costOfShares(columns.shares, false);
  /** @type {(share: number) => number} */
  const functionOf = (share) => paths.func[columns.shares.path[share]];
  const selves = new Float64Array(functions.length);
  return threads.map((thread) => {
    const shares = sharesByThread().get(thread.number) ?? [];
    const sum = { thread, total: 0, hottest: NONE };
    for (const share of shares) {
      sum.total += costOf(share);
      selves[functionOf(share)] += costOf(share);
      if (selves[functionOf(share)] > (selves[sum.hottest] ?? 0)) sum.hottest = functionOf(share);
    }
    for (const share of shares) selves[functionOf(share)] = 0;
    return sum;
  });
});

/**
 * @type {(title: string, field: "blocked_ns"|"ready_ns"|"idle_ns", hint: string) =>
 *     Column<ThreadSum>[]}
 */
function waitingColumn(title, field, hint) {
  if (!threads.some((thread) => thread[field])) return [];
  return [
    {
      title,
      hint,
      key: (it) => it.thread[field] ?? -1,
      show: (it) => [duration(it.thread[field])],
    },
  ];
}

/** @type {(choice: string) => void} */
function toggleThreads(choice) {
  select({ thread: choice === selection.thread ? "" : choice, rank: "" });
}

/** @type {(panel: HTMLElement) => () => void} */
function threadsView(panel) {
  let whole = 0;
  /** @type {Table<ThreadSum>} */
  const table = new Table({
    id: "threads",
    label: "Threads",
    sortedBy: "Total",
    choose: ({ thread }) => toggleThreads(String(thread.number)),
    columns: [
      {
        title: "Thread",
        key: (it) => it.thread.number,
        show: (it) => [make("span", "place", threadTitle(it.thread))],
      },
      {
        title: "Hottest function",
        wide: true,
        show: (it) => (it.hottest === NONE ? [] : functionLabel(it.hottest)),
      },
      {
        title: "Total",
        key: (it) => it.total,
        show: (it) => [cost(it.total), shareBar(it.total, whole)],
      },
      ...waitingColumn("Blocked", "blocked_ns", "Off the CPU until something happened"),
      ...waitingColumn("Ready", "ready_ns", "Ready to run, with no CPU free"),
      ...waitingColumn("Idle", "idle_ns", "The part of its waiting that was for work"),
    ],
  });
  panel.append(table.element);
  const fill = derived(["metric", "rank", "sort"], () => {
    const rows = threadSums();
    whole = rows.reduce((sum, row) => sum + row.total, 0);
    table.setRows(rows);
  });
  return () => {
    fill();
    table.mark((row) => String(row.thread.number) === selection.thread);
  };
}

/** @type {(panel: HTMLElement) => () => void} */
function processesView(panel) {
  /** @type {(title: string, field: "total"|"wait_ns"|"start_ns"|"wall_ns") => Column<Process>} */
  const column = (title, field) => ({
    title,
    key: (it) => it[field] ?? -1,
    show: (it) => [field === "total" ? cost(it.total) : duration(it[field])],
  });
  /** @type {Table<Process>} */
  const table = new Table({
    id: "processes",
    label: "Processes",
    choose: (it) => toggleThreads(it.shares_threads ? "pid " + it.pid : "p" + it.number),
    columns: [
      {
        title: "Process",
        wide: true,
        show: (it) => [
          hinted(make("span", "name", processTitle(it)), it.title),
          make("span", "tag", it.idle ? "idle helper" : ""),
        ],
      },
      {
        title: "Hottest function",
        show: (it) => [it.function === null ? "" : functions[it.function].name],
      },
      column("Total", "total"),
      column("Waiting", "wait_ns"),
      column("Started", "start_ns"),
      column("Elapsed", "wall_ns"),
    ],
  });
  panel.append(table.element);
  const fill = derived(["sort"], () => table.setRows(profile.processes));
  return () => {
    fill();
    table.mark((it) => "p" + it.number === selection.thread);
  };
}
