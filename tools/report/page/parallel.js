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
  const chosen = () => regions.find((region) => region.name === selection.region) ?? regions[0];
  const preface = panel.appendChild(make("p", "preface"));
  const team = teamTable();
  const rows = () => regions;
  const draw = tableView(panel, ["sort"], rows, {
    id: "parallel",
    label: "Parallel regions",
    isChosen: (region) => region === chosen(),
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
      figureColumn("Runs", (it) => it.runs, count),
      figureColumn("Elapsed", (it) => it.elapsed_ns),
      {
        title: "Imbalance",
        hint: "What perfect balance would save",
        key: (it) => it.imbalance_ns,
        show: (it) => [duration(it.imbalance_ns), shareBar(it.imbalance_ns, it.elapsed_ns)],
      },
      figureColumn("Overhead", (it) => it.overhead_ns, duration, "Starting and ending the team"),
    ],
  });
  const serial = profile.parallel ? describeSerial(profile.parallel) : "";
  panel.append(team.element);
  return () => {
    draw();
    preface.textContent = serial + (chosenThreads() ? " These figures are of all threads." : "");
    team.setRows(chosen().threads);
  };
}
