// The top of the page: the controls that apply to every view, the totals and the notes.

/** @type {Record<string, string>} */
const KINDS = {
  profiled: "profiled",
  inlined: "inlined",
  unprofiled: "library",
  runtime: "outside any function",
};

const NOTES_IN_VIEW = 3;

/**
 * The first option is the one for no choice.
 * @type {(id: string, options: string[][], chosen: () => unknown,
 *     choose: (value: string) => void) => void}
 */
function buildMenu(id, options, chosen, choose) {
  const menu = /** @type {HTMLSelectElement} */ (byId(id));
  for (const [value, label] of options) menu.add(new Option(label, value));
  menu.hidden = diff !== null || options.length <= 2;
  menu.addEventListener("change", () => choose(menu.value));
  follow(SCOPE, () => (menu.value = String(chosen() ?? "")));
}

/** @type {() => void} */
function buildControls() {
  for (const metric of metrics.length > 1 ? metrics : []) {
    const choice = button("", METRIC_TITLES[metric], () => select({ metric, rank: "" }));
    byId("metrics").append(choice);
    follow(SCOPE, () => choice.setAttribute("aria-pressed", String(metric === chosenMetric())));
  }
  buildMenu(
    "rank",
    [["", "All ranks"], ...rankGroups.map((it) => [String(it.first), groupTitle(it)])],
    () => rankGroups[chosenGroup()]?.first,
    chooseRank,
  );
  buildMenu(
    "thread",
    [
      ["", "All threads"],
      ...processes
        .filter((it) => processes.length > 1 && !it.shares_threads)
        .map((it) => ["p" + it.number, processTitle(it)]),
      ...threads.map((it) => [String(it.number), threadTitle(it)]),
    ],
    () => chosenThreads() && selection.thread,
    (thread) => select({ thread, rank: "" }),
  );

  const box = /** @type {HTMLInputElement} */ (byId("search"));
  box.addEventListener("input", () => select({ search: box.value }, "search"));
  onKeys(box, {
    Enter: () => {
      const found = figures().listed.filter(isFound);
      if (found.length === 1) openFunction(found[0], "");
    },
  });
  follow([...SCOPE, "search"], () => {
    if (box.value !== selection.search) box.value = selection.search;
    const found = matches();
    byId("matched").textContent =
      found &&
      `${counted(figures().listed.filter(isFound).length, "function")}, ` +
        percent(costThrough(found), figures().total);
  });
}

/** @type {() => void} */
function drawTotals() {
  const { total, listed, functions: sums } = figures();
  const whole = isWhole();
  const calls = sums.calls.reduce((sum, each) => sum + each, 0);
  const threadCount = threads.reduce((sum, it) => sum + (inScope(it.number) ? it.threads : 0), 0);
  const estimated = listed.some((func) => estimatesOf(func).calls);
  const callsMark = listed.some(isLowerBound) ? AT_LEAST : estimated ? "~" : "";
  const noise = diff?.significant ? "beyond the noise" : "within the noise";
  /** @type {[string, string | false | null][]} */
  const totals = [
    [
      (METRIC_TITLES[chosenMetric()] ?? chosenMetric()) +
        (runs > 1 ? `, mean of ${runs} runs` : ""),
      cost(total),
    ],
    [
      "Selected, of",
      (!whole || profile.selected_of !== null) && cost(costOfShares(columns.whole)(0) / runs),
    ],
    ["Change, " + noise, diff && growth(diff.before.total, diff.after.total)],
    ["Profiling overhead", whole && profile.overhead > 0 && cost(profile.overhead / runs)],
    [
      "Length of run",
      profile.wall_ns !== null &&
        (profile.cut_short ? AT_LEAST : "") + duration(profile.wall_ns / runs),
    ],
    ["Calls", calls > 0 && callsMark + count(calls)],
    ["Functions", count(listed.length)],
    ["Threads", threadCount > 1 && chosenGroup() === NONE && count(threadCount)],
    ["Samples", whole && profile.samples > 0 && count(profile.samples)],
    ["Processes", profile.profiles > profile.runs && count(profile.profiles)],
    ["Runs merged", profile.runs > runs && count(profile.runs)],
    [
      "Started",
      profile.started_at_ns !== null &&
        new Date(profile.started_at_ns / 1e6).toLocaleString("sv-SE"),
    ],
  ];
  byId("summary").replaceChildren(
    ...totals.flatMap(([label, value]) =>
      value ? [make("div", "", make("dt", "", label), make("dd", "", value))] : [],
    ),
  );
}

/** @type {() => string[]} */
function notesOnSelection() {
  const idle = profile.idle_ns ?? 0;
  // Under any other metric, the report has its own note on idle time.
  const hidesIdle = profile.metric === "cpu" && chosenMetric() !== "cpu" && !chosenThreads();
  const notes = [];
  if (idle > 0 && hidesIdle)
    notes.push(
      `${duration(idle)} in which pools waited for work is set apart. Choose a thread to see it.`,
    );
  if (chosenGroup() !== NONE)
    notes.push(
      `${groupTitle(rankGroups[chosenGroup()])}: the flame graph and the functions' costs. ` +
        "Calls and lines are not kept by rank, and the other views are of all ranks.",
    );
  else if (selection.rank) notes.push(`This report has no costs of rank ${selection.rank} alone.`);
  else if (selection.thread.startsWith("pid "))
    notes.push(
      `That process is added up with others here. Write a page of it alone with --process.`,
    );
  else if (selection.thread && !chosenThreads())
    notes.push(`This report has no thread ${selection.thread}.`);
  return notes;
}

/** @type {() => string[]} */
function notesOnRuns() {
  const notes = [...profile.notes, ...(diff?.before.notes ?? []).map((note) => "Before: " + note)];
  if (columns.gone > 0)
    notes.push(
      `${cost(columns.gone)} was on paths that are gone, and so are not in the flame graph.`,
    );
  return notes;
}

/** @type {() => void} */
function buildLegend() {
  const { total, listed, functions: sums } = figures();
  const present = Object.entries(KINDS).filter(([kind]) =>
    listed.some((func) => functions[func].kind === kind && sums.total[func] >= total / 1000),
  );
  const changes = Object.entries({ grew: "costs more", shrank: "costs less" });
  for (const [kind, label] of diff ? changes : present)
    byId("legend").append(make("li", "", make("i", "swatch " + kind), label));
}

/** @type {() => void} */
function buildSummary() {
  byId("program").textContent = baseName(profile.program);
  document.title = baseName(profile.program) + " \u2013 mcountx report";
  byId("fate").textContent = profile.cut_short
    ? "cut short"
    : profile.running
      ? "still running"
      : "";
  byId("footnote").textContent = columns.footnote;
  buildControls();
  buildLegend();

  /** @type {(text: string) => HTMLElement} */
  const note = (text) => make("p", "note", text);
  const notes = notesOnRuns().map(note);
  const rest = notes.length > NOTES_IN_VIEW ? notes.splice(NOTES_IN_VIEW - 1) : [];
  if (rest.length > 0)
    notes.push(
      make("details", "", make("summary", "", counted(rest.length, "more note")), ...rest),
    );
  byId("notes").append(...notes);
  follow(SCOPE, () => {
    drawTotals();
    byId("selection-notes").replaceChildren(...notesOnSelection().map(note));
  });
}
