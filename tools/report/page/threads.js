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
  /** @type {(sum: ThreadSum) => number | null | undefined} */
  const time = (it) => it.thread[field];
  return threads.some((it) => it[field]) ? [figureColumn(title, time, duration, hint)] : [];
}

/** @type {(choice: string) => void} */
function toggleThreads(choice) {
  select({ thread: choice === selection.thread ? "" : choice, rank: "" });
}

/** @type {(panel: HTMLElement) => () => void} */
function threadsView(panel) {
  const whole = derived(SCOPE, () => threadSums().reduce((sum, row) => sum + row.total, 0));
  return tableView(panel, ["metric", "rank", "sort"], threadSums, {
    id: "threads",
    label: "Threads",
    isChosen: (it) => String(it.thread.number) === selection.thread,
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
        show: (it) => [cost(it.total), shareBar(it.total, whole())],
      },
      ...waitingColumn("Blocked", "blocked_ns", "Off the CPU until something happened"),
      ...waitingColumn("Ready", "ready_ns", "Ready to run, with no CPU free"),
      ...waitingColumn("Idle", "idle_ns", "The part of its waiting that was for work"),
    ],
  });
}

/** @type {(panel: HTMLElement) => () => void} */
function processesView(panel) {
  const rows = () => profile.processes;
  return tableView(panel, ["sort"], rows, {
    id: "processes",
    label: "Processes",
    isChosen: (it) => "p" + it.number === selection.thread,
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
      figureColumn("Total", (it) => it.total, cost),
      figureColumn("Waiting", (it) => it.wait_ns),
      figureColumn("Started", (it) => it.start_ns),
      figureColumn("Elapsed", (it) => it.wall_ns),
    ],
  });
}
