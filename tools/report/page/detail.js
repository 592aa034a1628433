// The chosen function: its whole name, its figures, the ways to it in other views, and its callers
// and callees.

/** The costliest stands in until one is chosen. @type {() => number} */
const detailedFunction = derived([...SCOPE, "function"], () => {
  if (chosenFunction() !== NONE) return chosenFunction();
  const { listed, functions: sums } = figures();
  return listed.reduce((a, b) => (sums.self[b] > sums.self[a] ? b : a), listed[0] ?? NONE);
});

/** A gesture leaves the window where it is. @type {(func: number, gesture: string) => void} */
function openFunction(func, gesture) {
  chooseFunction(func, {}, gesture);
  if (!gesture) reveal(byId("detail-name"));
}

/** @type {(index: number) => string[]} */
function caveatsOf(index) {
  const func = functions[index];
  const estimates = estimatesOf(index);
  if (func.untimed) return ["Counted only: its time is in its caller's."];
  if (func.patched)
    return [
      "Light mode took its hook out: its time is from samples, and its calls are a lower bound.",
    ];
  if (!estimates.self && !estimates.total) return [];
  if (profile.estimated) return ["~ Estimated from samples and call counts."];
  if (func.counted) return ["~ From samples: its calls are too short to time one by one."];
  if (estimates.total) return ["~ From samples."];
  return ["~ Samples divided its time from that of the short calls under it."];
}

/** @type {(title: string, end: "caller"|"callee") => {element: HTMLElement, draw: () => void}} */
function neighbourList(title, end) {
  /** @type {Table<Neighbour>} */
  const table = new Table({
    id: end + "s",
    label: title,
    page: 20,
    choose: (row) => openFunction(row.func, ""),
    columns: [
      { title, wide: true, show: (row) => functionLabel(row.func) },
      {
        title: "Calls",
        show: (row) => [callCount(end === "callee" ? row.func : detailedFunction(), row.calls)],
      },
      {
        title: "Cost",
        hint: "With its share of the chosen function's total",
        show: (row) => [
          make("div", "", cost(row.total)),
          shareBar(row.total, figures().functions.total[detailedFunction()]),
        ],
      },
    ],
  });
  const draw = () => {
    table.setRows(neighboursOf(detailedFunction(), end));
    table.element.hidden = table.rows.length === 0;
  };
  return { element: table.element, draw };
}

/** @type {(func: number) => void} */
function describeFunction(func) {
  const { name, full_name } = functions[func];
  byId("detail-name").replaceChildren(name, make("span", "tag", tagOf(functions[func])));
  byId("full-name").textContent = full_name;
  byId("full-name").hidden = full_name === name;
  byId("copy").textContent = "Copy name";
  byId("to-flame").hidden = figures().functions.total[func] === 0;
  const place = placeOf(func);
  byId("to-source").hidden = !place;
  byId("to-source").textContent = place && `${baseName(place.file)}:${place.line}`;
  const costs = `${functionCost(func, "self")} in itself, ${functionCost(func, "total")} in all`;
  byId("detail-facts").replaceChildren(
    make("p", "", costs),
    ...caveatsOf(func).map((text) => make("p", "soft", text)),
    ...(figures().partial[func] ? [] : describeSpread(functions[func])),
    ...describeRanks(func),
  );
}

/** @type {() => void} */
function buildDetail() {
  const detail = byId("detail");
  const lists = [neighbourList("Called by", "caller"), neighbourList("Calls to", "callee")];
  detail.append(...lists.map((list) => list.element));
  // The newer way to the clipboard is closed to a page that was served over plain http.
  byId("copy").addEventListener("click", () => {
    const text = byId("detail").appendChild(
      make("span", "", functions[detailedFunction()].full_name),
    );
    getSelection()?.selectAllChildren(text);
    byId("copy").textContent = document.execCommand("copy")
      ? "Copied"
      : "The browser refused to copy";
    text.remove();
  });
  byId("to-flame").addEventListener("click", () => {
    chooseFunction(detailedFunction(), zoomOnFunction(detailedFunction()));
    reveal(byId("flame-card"));
  });
  byId("to-table").addEventListener("click", () => {
    const search = isFound(detailedFunction()) ? selection.search : "";
    chooseFunction(detailedFunction(), { tab: "functions", search });
    reveal(document.querySelector("#functions [aria-selected] td"));
  });
  byId("to-source").addEventListener("click", () => {
    chooseFunction(detailedFunction(), { tab: "source" });
    reveal(document.querySelector("#source [aria-selected] td"));
  });

  follow([...SCOPE, "function"], () => {
    const func = detailedFunction();
    detail.hidden = func === NONE;
    if (func === NONE) return;
    const focused = document.activeElement;
    describeFunction(func);
    for (const list of lists) list.draw();
    detail.scrollTop = 0;
    if (detail.contains(focused) && focused?.closest("[hidden]")) detail.focus();
  });
}
