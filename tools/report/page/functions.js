// The table of functions, and beside it the chosen function's callers and callees.

const MAX_NEIGHBOURS = 40;

/** @type {(func: Func) => ?number} */
function costPerCall(func) {
  return func.calls && !func.untimed ? func.total / func.calls : null;
}

/** @type {(choose: (func: Func) => void) => Table<Func>} */
function functionTable(choose) {
  /** @type {Column<Func>[]} */
  const columns = [
    { title: "Function", wide: true, key: (it) => it.name, show: functionLabel },
    {
      title: "Self",
      key: (it) => it.self,
      show: (it) => [(it.split ? "~" : "") + cost(it.self), shareBar(it.self)],
    },
    { title: "Total", key: (it) => it.total, show: (it) => [cost(it.total), shareBar(it.total)] },
    { title: "Calls", key: (it) => it.calls ?? -1, show: (it) => [count(it.calls)] },
    {
      title: "Per call",
      key: (it) => costPerCall(it) ?? -1,
      show: (it) => [costPerCall(it) === null ? "" : cost(costPerCall(it))],
    },
    { title: "Slowest", key: (it) => it.slowest_ns ?? -1, show: (it) => [duration(it.slowest_ns)] },
  ];
  const table = new Table(columns, profile.functions, choose);
  table.sortBy(columns[1]);
  return table;
}

/**
 * @param {string} title
 * @param {Func} func
 * @param {"caller"|"callee"} end Which end of the calls to list.
 * @param {(func: Func) => void} choose
 * @returns {HTMLElement[]}
 */
function neighbours(title, func, end, choose) {
  const near = end === "caller" ? "callee" : "caller";
  const calls = profile.calls.filter((call) => profile.functions[call[near]] === func);
  if (calls.length === 0) return [];
  calls.sort((a, b) => b.total - a.total);
  /** @type {Column<Call>[]} */
  const columns = [
    { wide: true, show: (call) => functionLabel(profile.functions[call[end]]) },
    { show: (call) => [make("span", "soft", call.calls ? count(call.calls) + "\u00d7" : "")] },
    { show: (call) => [shareBar(call.total, func.total)] },
  ];
  const shown = calls.slice(0, MAX_NEIGHBOURS);
  const table = new Table(columns, shown, (call) => choose(profile.functions[call[end]]));
  if (shown.length < calls.length) title += ` (${shown.length} of ${count(calls.length)})`;
  return [make("h3", "", title), table.element];
}

/** @type {(func: Func) => ?HTMLElement} */
function placeOf(func) {
  const hottest = listedLines.find((line) => profile.functions[line.function] === func);
  if (hottest) {
    const label = `Hottest line: ${baseName(hottest.file)}:${hottest.line}`;
    return button("link", label, () => showLine(hottest));
  }
  return func.file ? make("span", "soft", func.file + (func.line ? ":" + func.line : "")) : null;
}

/** @type {(func: Func, choose: (func: Func) => void) => void} */
function showDetail(func, choose) {
  const parts = [make("h2", "", func.name)];
  if (func.full_name !== func.name) parts.push(make("code", "", func.full_name));
  parts.push(make("p", "", `${cost(func.self)} in itself, ${cost(func.total)} with its callees`));
  if (func.split) parts.push(make("p", "soft", "~ From samples: too short to time."));
  if (func.untimed) parts.push(make("p", "soft", "Counted only: its time is in its caller's."));
  const place = placeOf(func);
  if (place) parts.push(make("p", "", place));
  byId("detail").replaceChildren(
    ...parts,
    ...neighbours("Called by", func, "caller", choose),
    ...neighbours("Calls", func, "callee", choose),
  );
}
