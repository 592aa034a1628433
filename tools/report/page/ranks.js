// An MPI job's ranks. A row narrows the flame graph and the functions to its rank.

const rangesByFunction = new Map(profile.ranks?.functions.map((it) => [it.function, it.total]));

/** @type {(group: RankGroup) => string} */
function groupTitle({ first, last }) {
  return first === last ? `Rank ${first}` : `Ranks ${first} to ${last}`;
}

/** Ranks are not divided by thread or metric. @type {(rank: string) => void} */
function chooseRank(rank) {
  select(rank ? { rank, thread: "", metric: "" } : { rank });
}

/** @type {(range: CostRange) => string} */
function describeRange({ least, least_rank, mean, greatest, greatest_rank }) {
  return [
    `least ${cost(least)} (rank ${least_rank})`,
    `mean ${cost(mean)}`,
    `greatest ${cost(greatest)} (rank ${greatest_rank})`,
  ].join(DOT);
}

/** @type {(func: number) => Content[]} */
function describeRanks(func) {
  const range = rangesByFunction.get(func);
  if (!range || chosenMetric() !== profile.metric) return [];
  const plot = make("div", "histogram");
  profile.ranks?.groups.forEach((group, i, all) => {
    const column = hinted(make("i", ""), `${groupTitle(group)}: ${cost(range.groups[i])}`);
    column.style.left = percent(i, all.length);
    column.style.width = percent(1, all.length);
    column.style.height = percent(range.groups[i], range.greatest);
    plot.append(column);
  });
  return [make("h3", "", "Total by rank"), plot, make("p", "soft", describeRange(range))];
}

/** @type {(panel: HTMLElement) => () => void} */
function ranksView(panel) {
  const { list, slowest, mpi_calls } = /** @type {Ranks} */ (profile.ranks);
  /** @type {(title: string, field: "compute"|"mpi") => Column<Rank>} */
  const partColumn = (title, field) => ({
    title,
    hint: "From samples, so it needs MCOUNTX_LINES=1",
    key: (it) => it[field] ?? -1,
    show: ({ [field]: part, total }) =>
      part === null ? [] : [about(true, cost(part)), shareBar(part, total)],
  });
  const rows = () => list;
  const draw = tableView(panel, ["sort"], rows, {
    id: "ranks",
    label: "Ranks",
    isChosen: (it) => String(it.rank) === selection.rank,
    page: 32,
    choose: ({ rank }) => chooseRank(selection.rank === String(rank) ? "" : String(rank)),
    columns: [
      {
        title: "Rank",
        wide: true,
        key: (it) => it.rank,
        show: (it) => [String(it.rank), make("span", "tag", it.rank === slowest ? "slowest" : "")],
      },
      figureColumn("Elapsed", (it) => it.elapsed_ns),
      figureColumn("Waiting", (it) => it.wait_ns),
      figureColumn("Blocked", (it) => it.blocked_ns),
      figureColumn("Total", (it) => it.total, cost),
      partColumn("Computing", "compute"),
      partColumn("In MPI", "mpi"),
    ],
  });
  /** @type {Table<Ranks["mpi_calls"][number]>} */
  const calls = new Table({
    id: "mpi",
    label: "MPI calls",
    columns: [
      { title: "MPI call", wide: true, show: (it) => [it.name] },
      { title: "Across ranks, from samples", show: (it) => [describeRange(it.total)] },
    ],
  });
  calls.setRows(mpi_calls);
  calls.element.hidden = mpi_calls.length === 0;
  /** @type {Table<Ranks["functions"][number]>} */
  const uneven = new Table({
    id: "uneven",
    label: "Functions by their difference between ranks",
    page: 20,
    choose: (it) => openFunction(it.function, ""),
    columns: [
      { title: "Function, by difference", wide: true, show: (it) => functionLabel(it.function) },
      { title: "Self cost across ranks", show: (it) => [describeRange(it.self)] },
    ],
  });
  uneven.setRows(profile.ranks?.functions.filter((it) => it.self.greatest > 0) ?? []);
  panel.append(calls.element, uneven.element);
  return draw;
}
