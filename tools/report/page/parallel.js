// OpenMP's parallel regions, and how evenly the chosen one's team shared its work.

/** @type {(member: Member) => number} */
function memberElapsed(member) {
  return member.work_ns + member.barrier_ns + member.lock_ns;
}

/** @type {(parallel: Parallel) => string} */
function describeSerial({ serial_ns, parallel_ns, serial_share, speedup_limit }) {
  const limit = speedup_limit
    ? `, so no team can be over ${speedup_limit.toFixed(1)} times as fast as one thread`
    : "";
  return (
    `${duration(parallel_ns)} elapsed in parallel regions, and ${duration(serial_ns)} outside. ` +
    `${percent(serial_share ?? 0, 1)} of the work is serial${limit}.`
  );
}

/** @type {() => Table<Member>} */
function teamTable() {
  /** @type {Table<Member>} */
  const table = new Table({
    id: "team",
    label: "The region's team",
    columns: [
      { title: "In team", show: (it) => [String(it.number)] },
      {
        title: "Work, then waiting",
        wide: true,
        show: (it) => {
          const longest = table.rows.reduce((most, row) => Math.max(most, memberElapsed(row)), 0);
          const parts = { profiled: it.work_ns, runtime: it.barrier_ns, region: it.lock_ns };
          return Object.entries(parts).map(([kind, ns]) => {
            const part = make("i", "swatch part " + kind);
            part.style.width = (99 * ns) / (longest || 1) + "%";
            return part;
          });
        },
      },
      { title: "Work", show: (it) => [duration(it.work_ns)] },
      { title: "At barriers", show: (it) => [duration(it.barrier_ns)] },
      { title: "For locks", show: (it) => [duration(it.lock_ns)] },
    ],
  });
  return table;
}

/** @type {(panel: HTMLElement) => () => void} */
function parallelView(panel) {
  const regions = profile.parallel?.regions ?? [];
  /** @type {Table<ParallelRegion>} */
  const table = new Table({
    id: "parallel",
    label: "Parallel regions",
    sortedBy: "Elapsed",
    page: 10,
    eager: true,
    choose: (region, gesture) => {
      chooseFunction(region.function ?? chosenFunction(), { region: region.name }, gesture);
      if (!gesture) reveal(team.body.firstElementChild);
    },
    columns: [
      {
        title: "Region",
        wide: true,
        key: (it) => it.name,
        show: (it) => [
          make("span", "name", it.name),
          make("span", "tag", it.nested ? "nested" : ""),
        ],
      },
      { title: "Runs", key: (it) => it.runs, show: (it) => [count(it.runs)] },
      { title: "Elapsed", key: (it) => it.elapsed_ns, show: (it) => [duration(it.elapsed_ns)] },
      {
        title: "Imbalance",
        hint: "What perfect balance would save",
        key: (it) => it.imbalance_ns,
        show: (it) => [duration(it.imbalance_ns), shareBar(it.imbalance_ns, it.elapsed_ns)],
      },
      {
        title: "Overhead",
        hint: "Starting and ending the team",
        key: (it) => it.overhead_ns,
        show: (it) => [duration(it.overhead_ns)],
      },
    ],
  });
  const team = teamTable();
  const serial = profile.parallel ? describeSerial(profile.parallel) : "";
  const preface = make("p", "preface");
  panel.append(preface, table.element, team.element);
  const fill = derived(["sort"], () => table.setRows(regions));
  return () => {
    fill();
    preface.textContent = serial + (chosenThreads() ? " These figures are of all threads." : "");
    const chosen = regions.find((region) => region.name === selection.region) ?? regions[0];
    table.mark((region) => region === chosen);
    team.setRows(chosen.threads);
  };
}
