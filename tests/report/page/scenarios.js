// Each scenario uses the page as a person would.
const assert = require("node:assert/strict");
const fs = require("node:fs");

const { deepEqual, equal, match, ok } = assert;
const SCRIPT = "</script><script>window.harmed=1</script>";
const DETAIL = "#detail-name";
const TOTAL = "#summary div:first-child dd";

exports.markup = async (user) => {
  await user.open("hostile.html");
  await user.shows("#program", "<img src=x onerror=window.harmed=1>");
  deepEqual([await user.width("main"), await user.width(SCRIPT)], [78, 45]);
  await user.page.mouse.move(...(await user.find(".frame", SCRIPT)));
  await user.shows("#tooltip b", SCRIPT);
  await user.click(".frame", SCRIPT);
  await user.reload();
  equal(await user.width("work"), 91);
  await user.shows("#detail .name", "main", "work");
  await user.click("#functions .name", "__proto__");
  await user.reload();
  await user.shows(DETAIL, "__proto__");
  await user.tab("Regions");
  await user.shows("#regions .name", "solve", "<svg onload=window.harmed=1>\x1b]0;x\x07");
  await user.tab("Threads");
  await user.shows("#threads .place", "1: app (100)", "2: <b>thread</b> (101)");
  deepEqual(await user.texts("img, svg, #thread b"), []);
  equal(await user.page.evaluate(() => window.harmed), undefined);

  await user.open(
    "hostile.html",
    "#thread=<img>&zoom=%FF&tab=constructor&sort=.&time=1-&function=x",
  );
  await user.shows("#selection-notes", "This report has no thread <img>.");
  await user.shows(TOTAL, "1.00 s");
  const colour = () => user.page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const first = await colour();
  await user.click("#theme");
  deepEqual([first, await colour()].sort(), ["rgb(20, 21, 23)", "rgb(245, 244, 241)"]);
};

exports.address = async (user) => {
  const view = () => user.texts("main, [aria-pressed=true], [aria-selected=true], :checked");
  await user.open("server.html");
  const steps = [
    () => user.click("#metrics button", "Elapsed"),
    () => user.page.select("#thread", "1"),
    () => user.click("#bottom-up"),
    () => user.click(".frame", "handle"),
    () => user.click("#functions th button", "Calls"),
    () => user.press("/", "o", "o", "k"),
  ];
  const views = [await view()];
  for (const step of steps) {
    await step();
    assert.notDeepEqual(await view(), views.at(-1));
    views.push(await view());
  }
  await user.shows("#functions .name", "lookup");
  const link = await user.address();
  for (const earlier of views.slice(0, -1).reverse()) {
    await user.go(-1);
    deepEqual(await view(), earlier);
  }
  await user.go(steps.length);
  await user.reload();
  deepEqual(await view(), views.at(-1));
  await user.open("server.html", link);
  deepEqual(await view(), views.at(-1));
  equal(await user.page.$eval("#search", (box) => box.value), "ook");
};

exports.keyboard = async (user) => {
  await user.open("known.html");
  const stops = [];
  while (stops.length < 30 && stops.at(-1) !== "copy") {
    await user.press("Tab");
    stops.push(await user.focus());
  }
  equal(stops.at(-1), "copy", "the table is passed in a few presses");
  ok(stops.includes("flame") && stops.includes("functions-table"));

  await user.page.focus("#flame");
  await user.press("ArrowDown", "ArrowDown", "ArrowRight", "Enter");
  await user.shows(DETAIL, "even");
  deepEqual([await user.width("even"), await user.focus()], [100, "flame"]);
  await user.press("/", "o", "Escape");
  deepEqual([await user.width("even"), await user.address()], [19, "#function=even"]);

  await user.page.focus("#functions-table");
  await user.press("Home", "ArrowDown");
  await user.shows(DETAIL, "odd");
  await user.shows("#flame .chosen", "odd16.5%");
  await user.page.focus("#callers-table");
  await user.press("ArrowDown", "Enter");
  await user.shows("#functions [aria-selected] .name", "even");
  equal(await user.focus(), "callers-table");
  await user.page.focus("#tabs [aria-selected=true]");
  await user.press("ArrowLeft");
  await user.shows("#tabs :focus", "Threads");
};

exports.figures = async (user) => {
  await user.open("known.html");
  const rows = await user.rows("functions");
  equal(rows[0], "work|390 ms39.0%|500 ms50.0%|1,005|498 µs|400 ms");
  ok(rows.includes("tiny.isra.0|~110 ms11.0%|~110 ms11.0%|5,000,000|~22 ns|"));
  deepEqual(await user.rows("callers"), [
    "costly|1|410 ms82.0%",
    "worker|4|80.0 ms16.0%",
    "cheap|1,000|10.0 ms2.0%",
  ]);
  await user.click("#functions .name", "even");
  deepEqual(await user.rows("callers"), ["main|1|190 ms100.0%", "odd|9|0 ns0.0%"]);
  await user.click("#functions .name", "tiny");
  match((await user.texts("#detail-facts"))[0], /its calls are too short/);
  await user.click("#bottom-up");
  equal(await user.width("work"), 39);
  await user.click(".frame", "work");
  equal(await user.width("costly"), 77);
  await user.page.type("#search", "FLOAT*");
  await user.shows("#matched", "1 function, 11.5%");

  await user.open("known.html", "#tab=threads");
  await user.click("#threads .place", "2");
  await user.shows(TOTAL, "200 ms");
  await user.shows("#summary div:nth-child(2)", "Selected, of1.00 s");
  equal(await user.width("work"), 40);
  await user.tab("Functions");
  await user.shows("#functions .name", "k::kernel", "work", "worker");
  await user.tab("Regions");
  deepEqual(await user.rows("regions"), ["solvenot ended 1×|150 ms100.0%|1|150 ms|150 ms|150 ms"]);
};

// A figure as [its mark, its value], whether the page or the text spelt it.
function parse(figure = "") {
  const [, mark, digits, unit] = /^(~|≥|>=)?([\d,.]*) ?(\S*)/.exec(figure.trim());
  const scale = { us: 1e3, µs: 1e3, ms: 1e6, s: 1e9 }[/^(ns|us|µs|ms|s)/.exec(unit)?.[0]] ?? 1;
  const value = Number(digits.replaceAll(",", "")) * scale;
  return [value ? (mark ?? "").replace(">=", "≥") : "", value];
}

// The cells of --flat by function and heading. Each column ends where its heading does.
function readFlat(file) {
  const [heading, ...rows] = fs
    .readFileSync(file, "utf8")
    .split("\nFunctions\n")[1]
    .split("\n\n")[0]
    .split("\n");
  const titles = [...heading.matchAll(/per call|\S+/g)];
  const ends = titles.map((it) => it.index + it[0].length);
  const cells = (row) => titles.map(([title], i) => [title, row.slice(ends[i - 1] ?? 0, ends[i])]);
  return rows.filter(Boolean).map((row) => Object.fromEntries(cells(row)));
}

// The page adds the profile up by itself, so it is held to the JSON's sums and to the text's
// figures and marks: see html.test.
exports.sums = async (user) => {
  const lines = fs.readFileSync("sums", "utf8").trim().split("\n");
  let opened;
  for (const [file, metric, thread, base] of lines.map((line) => line.split(","))) {
    if (file !== opened) await user.open((opened = file));
    const report = JSON.parse(fs.readFileSync(base + ".json", "utf8"));
    const { whole, total, ...ours } = await user.page.evaluate(
      (metric, thread) => {
        select({ metric, thread, tab: "functions" });
        const { total, listed, functions: sums } = figures();
        const name = (func) => functions[func].name;
        const neighbours = (end) =>
          listed.flatMap((func) =>
            neighboursOf(func, end).map((it) => [name(func), name(it.func), it.total, it.calls]),
          );
        return {
          total,
          whole: costOfShares(columns.whole)(0),
          functions: listed.map((it) => [name(it), sums.self[it], sums.total[it], sums.calls[it]]),
          callers: neighbours("caller"),
          callees: neighbours("callee"),
          lines: sampledLines().map((it) => [it.file, it.line, name(it.func), it.self, 0]),
          waits: sumWaits().map((it) => [name(it.func), it.call, it.idle, it.count, it.ns]),
        };
      },
      metric,
      thread,
    );
    const name = (func) => report.functions[func].name;
    const theirs = {
      functions: report.functions.map((it) => [it.name, it.self, it.total, it.calls ?? 0]),
      callers: report.calls.map((it) => [
        name(it.callee),
        name(it.caller),
        it.entering,
        it.calls ?? 0,
      ]),
      callees: report.calls.map((it) => [
        name(it.caller),
        name(it.callee),
        it.total,
        it.calls ?? 0,
      ]),
      lines: report.lines.map((it) => [it.file, it.line, name(it.function), it.self, 0]),
      waits: (report.waits ?? []).map((it) => [
        name(it.function),
        it.call ?? "",
        it.idle,
        it.count ?? 0,
        it.wait_ns,
      ]),
    };
    deepEqual([total, whole], [report.total, report.selected_of ?? report.total], base);
    equal(ours.lines[0]?.[3], theirs.lines[0]?.[3], `the first line of ${base}`);
    const costly = (rows) => rows.filter((row) => row.at(-1) > 0 || row.at(-2) > 0).sort();
    for (const table of Object.keys(theirs))
      deepEqual(costly(ours[table]), costly(theirs[table]), `${table} of ${base}`);

    const titles = (await user.texts("#functions th")).map((it) => it.toLowerCase());
    const names = await user.texts("#functions .name");
    const flat = readFlat(base + ".txt");
    (await user.rows("functions")).forEach((row, i) => {
      const cells = row.split("|").slice(1 - titles.length);
      const printed = flat.filter((_, rank) => name(rank) === names[i]);
      for (const [at, title] of printed.length === 1 ? titles.slice(1).entries() : []) {
        const [page, text] = [parse(cells[at]), parse(printed[0][title])];
        const same = page[0] === text[0] && Math.abs(page[1] - text[1]) <= 1 + text[1] / 99;
        ok(
          same || page[1] + text[1] < 2,
          `${title} of ${names[i]} in ${base}: ${page} and ${text}`,
        );
      }
    });
  }
};

exports.threads = async (user) => {
  await user.open("mixed.html", "#thread=1&function=divide");
  ok((await user.rows("callers")).includes("divide|262,142|0 ns0.0%"));
  await user.page.select("#thread", "2");
  match(
    (await user.rows("functions")).find((row) => row.startsWith("work|")),
    /\|\|$/,
  );
  for (const search of ["lexer::scan", "lex*::sc?n"]) {
    await user.open("mixed.html");
    await user.page.type("#search", search);
    await user.press("Enter");
    match(await user.address(), /function=lexer/);
  }
  await user.click("#copy");
  await user.shows("#copy", "Copied");
  await user.page.type("#search", "nothing");
  await user.shows("#functions .empty", "Nothing here matches the search.");

  for (const width of [390, 900]) {
    await user.page.setViewport({ width, height: 900 });
    await user.open("mixed.html", "#tab=source&function=log2@libm.so.6");
    match((await user.texts("#source [aria-selected] .code"))[0], /the call of log2$/);
    ok(await user.page.$eval("#source", (it) => it.scrollWidth <= it.clientWidth));
  }
  await user.page.setViewport({ width: 1400, height: 900 });
};

// A real comparison has the same rows, marks and figures in the page as in the text.
exports.changes = async (user) => {
  const text = fs.readFileSync("changes.txt", "utf8").split("  function\n")[1].split("\n\n")[0];
  const printed = text.split("\n").map((row) => ({
    name: row.slice(77).replace(/ \[.*/, ""),
    starred: row[28] === "*",
    figures: [row.slice(29, 38), row.slice(38, 47), row.slice(47, 61), row.slice(61, 75)],
  }));
  await user.open("changes.html");
  deepEqual(
    await user.texts("#changes .name"),
    printed.map((it) => it.name),
  );
  (await user.rows("changes")).forEach((row, i) => {
    const cells = row.split("|");
    equal(cells[3].startsWith("*"), printed[i].starred, row);
    [1, 2, 6, 7].forEach((cell, at) => {
      const [page, text] = [parse(cells[cell]), parse(printed[i].figures[at])];
      ok(page[0] === text[0] && Math.abs(page[1] - text[1]) <= 1 + text[1] / 99, row);
    });
  });
};

exports.loops = async (user) => {
  await user.open("loops.html", "#tab=parallel");
  const teams = [];
  for (const row of [1, 2, 3]) {
    await user.click(`#parallel-table tr:nth-child(${row}) .name`);
    teams.push((await user.rows("team")).length);
  }
  deepEqual(teams.sort(), [2, 3, 4]);
};

exports.waiting = async (user) => {
  await user.open("server.html", "#metric=wait&tab=waits");
  await user.shows("#fate", "cut short");
  await user.shows(TOTAL, "8.00 s");
  match((await user.texts("#selection-notes"))[0], /^19.8 s in which pools waited/);
  const waits = await user.rows("waits");
  equal(waits[0], "next_event|epoll_wait|900|7.50 s93.8%");
  equal(waits.at(-1), "take_job|pthread_cond_wait|20|19.8 sidle");

  await user.tab("Slow calls");
  match((await user.rows("stalls"))[0], /^lookup\|pthread_mutex_lock\|/);
  await user.click("#stalls .name", "lookup");
  await user.page.mouse.move(...(await user.find("#chart .stall.chosen")));
  match((await user.texts("#tooltip"))[0], /waited 187 ms in pthread_mutex_lock/);
  await user.shows("#chart .chosen", "lookup188 ms");
  ok(await user.sees("#chart .chosen"));
  const bars = await user.page.$$eval(".histogram i", (all) => all.map((it) => it.title));
  deepEqual(bars, ["999 calls: 524 µs to 655 µs", "1 call: 168 ms to 201 ms"]);
  await user.page.select("#thread", "1");
  await user.shows("#chart h3", "1: server (100)", "1: server (100), regions");

  const seconds = async () =>
    /time=(\d+)-(\d+)/
      .exec(await user.address())
      .slice(1)
      .map((ns) => Math.round(ns / 1e8) / 10);
  await user.click("#timeline button", "Whole run");
  const { x, y, width } = await (await user.page.$("#chart")).boundingBox();
  await user.page.mouse.move(x + width * 0.4, y + 10);
  await user.page.mouse.down();
  await user.page.mouse.move(x + width * 0.6, y + 10);
  await user.page.mouse.up();
  deepEqual(await seconds(), [4, 6]);
  await user.press("-", "ArrowRight");
  deepEqual(await seconds(), [3.8, 7.8]);
};

exports.comparison = async (user) => {
  await user.open("diff.html");
  match((await user.rows("changes"))[0], /^work\|390 ms\|1.29 s\|\* \+900 ms\|\+230.8%/);
  await user.shows("#flame .grew[aria-label=costly]", "costly+200.0%");
  equal((await user.texts("#flame .shrank[aria-label=even]")).length, 2);
  match((await user.texts("#notes"))[0], /115 ms was on paths that are gone/);
  await user.click("#changes .name", "work");
  await user.shows(DETAIL, "work");

  await user.open("runs.html", "#function=work");
  await user.shows(TOTAL, "1.20 s");
  const rows = await user.rows("changes");
  deepEqual(
    rows.slice(0, 3).map((row) => row.includes("*")),
    [true, true, false],
  );
  ok(rows.some((row) => /^tiny\|.*\|≥50\|5,000,000$/.test(row)));
  await user.click("#changes .name", "cheap");
  await user.shows(DETAIL, "work");
  match((await user.texts("#detail-facts"))[0], /^390 ms in itself/);
};

exports.parallel = async (user) => {
  await user.open("team.html", "#tab=parallel");
  match((await user.rows("parallel"))[0], /\|10\|300 ms\|100 ms33.3%\|0 ns$/);
  deepEqual(await user.rows("team"), ["0||300 ms|0 ns|0 ns", "1||100 ms|200 ms|0 ns"]);
};

exports.ranks = async (user) => {
  await user.open("ranks.html", "#tab=ranks&thread=2");
  match((await user.rows("uneven"))[0], /^work\|least 390 ms \(rank 0\)/);
  await user.click("#ranks td.wide", "1");
  await user.reload();
  await user.shows(TOTAL, "1.90 s");
  equal(await user.width("costly"), 71);
  match((await user.texts("#detail-facts"))[0], /least 500 ms \(rank 0\).*1.40 s \(rank 1\)/);
  await user.page.select("#rank", "0");
  await user.tab("Functions");
  match((await user.rows("functions"))[0], /^work\|390 ms39.0%\|500 ms50.0%\|\|/);
  await user.page.select("#rank", "");
  await user.shows(TOTAL, "2.90 s");
};

exports.light = async (user) => {
  await user.open("light.html", "#search=tiny&function=work");
  match((await user.rows("functions"))[0], /\|≥5,000,000\|\|/);
  match((await user.rows("callees"))[0], /\|≥5,000,000\|/);
};

// main calls 300 functions, of which f0 is the cheapest.
exports.many = async (user) => {
  await user.page.setViewport({ width: 920, height: 700 });
  await user.open("many.html", "#function=main");
  await user.shows("#omitted", "Zoom in for frames too small to draw.");
  await user.click("#detail .more", "Show more (280 left)");
  equal((await user.rows("callees")).length, 40);
  const cut = (all) => all.filter((it) => it.scrollWidth > it.clientWidth).length;
  equal(await user.page.$$eval("#detail .wide", cut), 0);
  await user.page.focus("#callees-table");
  await user.press("End", "Enter");
  match((await user.texts("#functions [aria-selected] .name"))[0], /_f0$/);
  ok(await user.sees("#functions [aria-selected]"));
  await user.click("#to-flame");
  ok(await user.sees("#flame .chosen"));
  await user.page.setViewport({ width: 1400, height: 900 });
};

exports.source = async (user) => {
  await user.open("program.html");
  const unlinked = await user.page.evaluate(() =>
    functions.filter((func, index) => {
      if (!func.file?.endsWith("hostile.c")) return false;
      chooseFunction(index, { tab: "source" }, "test");
      const text = document.querySelector("#source [aria-selected] .code")?.textContent;
      return byId("to-source").hidden || !text;
    }),
  );
  deepEqual(unlinked, []);

  await user.open("program.html", "#function=never_sampled");
  await user.click("#to-source");
  match((await user.texts("#source tr:has(+ [aria-selected]) .code"))[0], /never_sa.*<img src=x>$/);
  ok(await user.sees("#source [aria-selected]"));
  await user.page.focus("#source-table");
  await user.press(...Array(5).fill("ArrowDown"), "Enter");
  await user.shows(DETAIL, "main");
  await user.click("#to-table");
  await user.shows("#functions [aria-selected] .name", "main");

  await user.page.type("#search", "inlined");
  await user.shows("#matched", "0 functions, 0.0%");
};
