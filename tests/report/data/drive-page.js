// Appended to an HTML report of the hostile profile. Uses the page as a person would, and replaces
// it with what it saw: one "name: value" a line.
{
  const seen = [];
  const see = (name, value) => seen.push(`${name}: ${value}`);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const text = (selector) => all(selector).map((it) => it.textContent).join("|");
  const find = (selector, start) => all(selector).find((it) => it.textContent.startsWith(start));
  const share = (start) =>
    Math.round((100 * find(".frame", start).offsetWidth) / find(".frame", "all").offsetWidth);
  const type = (value) => {
    all("#search")[0].value = value;
    all("#search")[0].dispatchEvent(new Event("input"));
  };
  const firstRow = () => text("#function-table tbody tr:first-child .wide");
  const background = () => getComputedStyle(document.body).backgroundColor;

  see("program", text("#program"));
  see("widths", [share("main"), share("<\/script>"), share("worker")]);
  find(".frame", "<\/script>").dispatchEvent(new MouseEvent("mousemove", { bubbles: true }));
  see("tooltip", text("#tooltip b"));
  find(".frame", "<\/script>").click();
  see("zoomed", [share("<\/script>"), share("work"), Boolean(find(".frame", "worker"))]);
  see("detail", text("#detail h2") + "|" + text("#detail td.wide"));
  document.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
  see("unzoomed", share("<\/script>"));
  find("button", "Bottom up").click();
  see("bottom up", [share("work"), share("main")]);
  find("button", "Top down").click();

  type("WORK");
  see("search", [text("#matched"), all(".match").length, all("#function-table tbody tr").length]);
  type("");
  see("by self", firstRow());
  find("th button", "Calls").click();
  see("by calls", firstRow());
  find("th button", "Total").click();
  find("th button", "Total").click();
  see("by total, upwards", firstRow());

  find("#tabs button", "Regions").click();
  see("regions", [all("#regions")[0].hidden, text("#regions td.wide > :first-child")]);
  see("threads", text("#threads td:nth-child(2)"));
  see("theme", background());
  all("#theme")[0].click();
  see("other theme", background());
  see("stray elements", all("img, svg, td b").length);
  see("harmed", window.harmed);
  document.body.textContent = "\n" + encodeURI(seen.join("\n")) + "\n";
}
