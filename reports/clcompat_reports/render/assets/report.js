// Draws the tree of tests and the result dialog, and applies the filters. The address holds the whole state.
// Text only ever enters the page as text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const FILTERS = ["search", "wrapper", "device", "outcome", "blame", "level", "differences", "changed", "finding"];
const WORST_FIRST = ["error", "wrapper", "undetermined", "recommended", "driver", "pass", "skip", "none"];
const ROWS_AT_ONCE = 200;
const number = (value) => value.toLocaleString("en");

const kinds = data.kinds.map(([outcome, blame, level, simulated, lack, rerun]) => {
  const failed = ["fail", "crash", "timeout"].includes(outcome);
  const fault = failed ? blame ?? "undetermined" : null;
  const tone = fault === "wrapper" && level === "recommended" ? level : fault ?? outcome;
  return { outcome, blame: fault, level, simulated, lack, rerun, tone, bad: failed || outcome === "error" };
});
const NOT_RUN = { outcome: "not run", tone: "none" };
const tests = data.tests.map(([id, suite, rules, profile, scenario], index) => {
  const words = [id, suite, ...rules, profile, scenario].join(" ").toLowerCase();
  return { id, suite, rules, profile, scenario, index, words, name: id.split("/")[0] };
});
const cells = data.wrappers.flatMap((wrapper, row) =>
  data.devices.map((device, column) => {
    return { wrapper: wrapper.id, control: wrapper.control, device, index: row * data.devices.length + column };
  }),
);
const kindOf = (cell, test) => kinds[data.codes[cell.index].charCodeAt(test.index) - 65] ?? NOT_RUN;
const detailOf = (cell, test) => data.details[data.detailOf[cell.index][test.index]] ?? [0, [], []];
const outcomeBefore = (cell, test) => data.before[cell.index]?.[test.index];
const worstOf = (tones) => WORST_FIRST.find((tone) => tones.includes(tone)) ?? "none";

let state = {};
let drawn = null; // The view and filters that the page shows now.
let opened = new Map(); // Rows of the tree that the reader opened or closed, and how many children each shows.

function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value) node.setAttribute(name, value);
  node.append(...children.flat().filter(Boolean));
  return node;
}

const mark = (tone) => element("span", { class: `mark ${tone}`, "aria-hidden": "true" }, data.symbols[tone]);

function address(changes) {
  const entries = Object.entries({ ...state, test: "", of: "", on: "", ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(entries)}`.replaceAll("%2F", "/");
}

function readAddress() {
  const entries = [...new URLSearchParams(location.hash.slice(1))];
  // A bare test id is an anchor too, and the name of a sweep or suite finds its tests.
  if (entries.length === 1 && !location.hash.includes("=")) {
    const [[name]] = entries;
    return { view: "tests", search: name, test: name };
  }
  const read = Object.fromEntries(entries);
  return { ...read, view: byId(`view-${read.view}`) ? read.view : "findings" };
}

// Filtering

const chosenCells = () =>
  cells.filter((cell) => [cell.wrapper, ""].includes(state.wrapper ?? "") && [cell.device, ""].includes(state.device ?? ""));

function columns() {
  const onDevice = cells.filter((cell) => !state.device || cell.device === state.device);
  if (state.wrapper && !state.device) return chosenCells().map((cell) => ({ title: cell.device, cells: [cell] }));
  return data.wrappers
    .filter((wrapper) => !state.wrapper || wrapper.control || wrapper.id === state.wrapper)
    .map((wrapper) => ({ title: wrapper.id, cells: onDevice.filter((cell) => cell.wrapper === wrapper.id) }));
}

function differs(test, shown) {
  return shown[0]?.cells.some((_, position) => {
    // The control skips whatever only a wrapper can do, which is no news.
    const ran = shown
      .map((column) => column.cells[position])
      .filter((cell) => !(cell.control && kindOf(cell, test).lack === "wrapper"))
      .map((cell) => kindOf(cell, test))
      .filter((kind) => kind !== NOT_RUN);
    return ran.some((kind) => kind.outcome !== ran[0].outcome);
  });
}

function resultFilter() {
  const search = (state.search ?? "").trim().toLowerCase();
  const found = search ? data.texts.map((text) => text.toLowerCase().includes(search)) : [];
  const wanted = (kind) =>
    (!state.outcome || state.outcome === kind.outcome || (state.outcome === "any failure" && kind.bad)) &&
    (!state.blame || state.blame === kind.blame) &&
    (!state.level || state.level === kind.level);
  return (test) => {
    const named = test.words.includes(search);
    return (cell) => {
      if (!wanted(kindOf(cell, test)) || (state.changed && !outcomeBefore(cell, test))) return false;
      if (named && !state.finding) return true;
      const [message, findings] = detailOf(cell, test);
      if (state.finding && !findings.includes(Number(state.finding))) return false;
      return named || found[message] || findings.some((finding) => found[data.reasons[finding]]);
    };
  };
}

function drawFindings() {
  const filter = resultFilter();
  const chosen = chosenCells();
  const matching = new Set();
  for (const test of tests) {
    for (const cell of chosen.filter(filter(test))) detailOf(cell, test)[1].forEach((finding) => matching.add(finding));
  }
  const findings = [...document.querySelectorAll(".finding")];
  for (const finding of findings) finding.hidden = !matching.has(Number(finding.dataset.finding));
  const listed = findings.filter((finding) => !finding.hidden).length;
  const unlisted = matching.size > listed ? `; ${number(matching.size - listed)} of them only under Tests` : "";
  byId("shown").value = `${number(matching.size)} of ${number(data.findings)} findings${unlisted}`;
}

// The tree of tests

function groupBy(list, key) {
  const groups = new Map();
  for (const item of list) groups.get(item[key])?.push(item) ?? groups.set(item[key], [item]);
  return groups;
}

function describe(kind) {
  const fault = kind.blame === "undetermined" ? "blame undetermined" : kind.blame && `the ${kind.blame}’s fault`;
  const lack = kind.lack && `the ${kind.lack}’s lack`;
  return [kind.outcome, fault, kind.bad && kind.level, lack, kind.simulated && "simulated"].filter(Boolean).join(", ");
}

function resultCell(test, among, current = false) {
  const tones = among.map((cell) => kindOf(cell, test).tone);
  const tone = worstOf(tones);
  const cell = among[tones.indexOf(tone)];
  const kind = kindOf(cell, test);
  const changed = among.map((one) => outcomeBefore(one, test)).find(Boolean);
  const passes = tones.filter((one) => one === "pass").length;
  const words = among.length === 1 ? kind.outcome : kind.bad || passes ? `${passes}/${among.length}` : kind.outcome;
  const href = address({ test: test.id, of: cell.wrapper, on: cell.device });
  const title = `${cell.wrapper} on ${cell.device}: ${describe(kind)}`;
  const was = changed && element("small", {}, `was ${changed}`);
  const link = element("a", { href, title, "aria-current": current && "true" }, mark(tone), ` ${words}`, was);
  return element("td", { class: `is-${tone}` }, link);
}

function fractionCell(group, among) {
  const counts = {};
  for (const cell of among) {
    for (const test of group) {
      const { tone } = kindOf(cell, test);
      counts[tone] = (counts[tone] ?? 0) + 1;
    }
  }
  const tone = worstOf(Object.keys(counts));
  const title = Object.entries(counts).map(([name, count]) => `${name === "none" ? "not run" : name}: ${count}`);
  const fraction = ` ${number(counts.pass ?? 0)}/${number(group.length * among.length)}`;
  return element("td", { class: `is-${tone}`, title: title.join("; ") }, mark(tone), fraction);
}

function drawTree() {
  const filter = resultFilter();
  const chosen = chosenCells();
  const shown = columns().filter((column) => column.cells.length);
  const matching = tests.filter((test) => chosen.some(filter(test)) && (!state.differences || differs(test, shown)));
  const suites = groupBy(matching, "suite");
  const fewCases = groupBy(matching, "name").size <= 40;
  const rows = [];

  const row = (depth, label, content) =>
    rows.push(element("tr", { class: depth === 0 && "suite" }, element("th", { scope: "row", style: `--depth:${depth}` }, label), content));
  const button = (key, limit, attributes, ...label) => {
    const node = element("button", { type: "button", "data-key": key, ...attributes }, ...label);
    node.onclick = () => {
      opened.set(key, limit);
      drawTree();
      byId("tree").querySelector(`[data-key="${CSS.escape(key)}"]`).focus({ preventScroll: true });
    };
    return node;
  };
  const leaf = (depth, label, test) => {
    const simulated = test.profile && element("span", { class: "faint" }, "simulated");
    const link = element("a", { href: address({ test: test.id }) }, label, simulated);
    row(depth, link, shown.map((column) => resultCell(test, column.cells)));
  };
  const branch = (depth, key, group, openAtFirst, children) => {
    const limit = opened.get(key) ?? (openAtFirst ? ROWS_AT_ONCE : 0);
    const size = element("span", { class: "faint" }, number(group.length));
    const toggle = button(key, limit ? 0 : ROWS_AT_ONCE, { "aria-expanded": String(limit > 0) }, key, size);
    row(depth, toggle, shown.map((column) => fractionCell(group, column.cells)));
    for (const draw of children.slice(0, limit)) draw();
    if (limit && children.length > limit) {
      const more = button(key, limit + ROWS_AT_ONCE, {}, `Show more (${number(children.length - limit)} left)`);
      row(depth + 1, more, element("td", { colspan: shown.length }));
    }
  };
  const drawCase = (name, points) => {
    if (points.length === 1) return leaf(1, points[0].id, points[0]);
    const leaves = points.map((test) => () => leaf(2, test.id.slice(name.length + 1) || name, test));
    return branch(1, name, points, matching.length <= 40, leaves);
  };
  for (const [suite, group] of suites) {
    const cases = [...groupBy(group, "name")].map(([name, points]) => () => drawCase(name, points));
    branch(0, suite, group, fewCases || suites.size === 1, cases);
  }

  const over = state.device ? `on ${state.device}` : state.wrapper ? `with ${state.wrapper}` : "over all devices";
  byId("tree").className = "results";
  byId("tree").replaceChildren(heading([`Passed ${over}`, ...shown.map((column) => column.title)]), element("tbody", {}, rows));
  byId("shown").value = `${number(matching.length)} of ${number(tests.length)} tests${state.finding ? ", in one finding" : ""}`;
}

const heading = (titles) =>
  element("thead", {}, element("tr", {}, titles.map((title) => element("th", { scope: "col" }, title))));

// One result

const quoted = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`);

function facts(test, cell) {
  const kind = kindOf(cell, test);
  const [message, findings, calls] = detailOf(cell, test);
  const pre = (text, style) => text && element("pre", { class: style }, text);
  const rules = test.rules.map((name) => {
    const rule = data.rules[name];
    return ["Rule", [`${rule?.says ?? ""} `, element(rule?.link ? "a" : "code", { href: rule?.link }, name)]];
  });
  const entries = [
    ["Outcome", [mark(kind.tone), " ", element("b", {}, describe(kind)), ` with ${cell.wrapper} on ${cell.device}`]],
    ...findings.map((finding) => ["Finding", data.texts[data.reasons[finding]]]),
    ["When rerun", kind.rerun],
    ["Earlier run", outcomeBefore(cell, test)],
    ...rules,
    ["Posing as", test.profile],
    ["Scenario", test.scenario],
    ["Message", pre(data.texts[message])],
    ["Last calls", pre(calls.map((call) => data.texts[call]).join("\n"))],
    ["Rerun", pre(`${data.reruns[cell.index]} --filter ${quoted(test.id)}`, "command")],
  ];
  return entries.flatMap(([term, value]) => (value ? [element("dt", {}, term), element("dd", {}, value)] : []));
}

function drawResult() {
  const dialog = byId("result");
  const test = tests.find((one) => one.id === state.test);
  if (!test || !cells.length) return dialog.close();
  const worst = worstOf(cells.map((one) => kindOf(one, test).tone));
  const cell =
    cells.find((one) => one.wrapper === state.of && one.device === state.on) ??
    cells.find((one) => kindOf(one, test).tone === worst);
  const rows = [...groupBy(cells, "wrapper")].map(([wrapper, row]) =>
    element("tr", {}, element("th", { scope: "row" }, wrapper), row.map((one) => resultCell(test, [one], one === cell))),
  );
  const grid = element("table", { class: "results" }, heading(["Wrapper", ...data.devices]), element("tbody", {}, rows));
  const close = element("button", { type: "button" }, "Close");
  close.onclick = () => dialog.close();
  dialog.replaceChildren(
    element("header", {}, element("h2", { id: "result-title" }, test.id), close),
    element("dl", {}, facts(test, cell)),
    element("h3", {}, "This test everywhere"),
    element("div", { class: "scroll" }, grid),
  );
  if (dialog.open) dialog.querySelector("[aria-current]").focus({ preventScroll: true });
  else dialog.showModal();
}

// The page

function drawView() {
  for (const tab of byId("views").children) {
    const current = tab.dataset.view === state.view;
    tab.href = address({ view: tab.dataset.view });
    tab.ariaCurrent = current ? "page" : null;
    byId(`view-${tab.dataset.view}`).hidden = !current;
  }
  for (const part of document.querySelectorAll("[data-in]")) part.hidden = !part.dataset.in.includes(state.view);
  for (const control of byId("filters").querySelectorAll("input, select")) {
    if (control.type === "checkbox") control.checked = Boolean(state[control.name]);
    else if (control.value !== (state[control.name] ?? "")) control.value = state[control.name] ?? "";
  }
  byId("filters").hidden = !["findings", "tests", "devices"].includes(state.view);
  byId("clear").href = `#view=${state.view}`;
  byId("clear").hidden = !FILTERS.some((name) => state[name]);
  for (const row of document.querySelectorAll("[data-same]")) row.hidden = Boolean(state.differences);
  opened = new Map();
  if (state.view === "findings") drawFindings();
  if (state.view === "tests") drawTree();
}

function draw() {
  state = readAddress();
  const wanted = JSON.stringify([state.view, ...FILTERS.map((name) => state[name] ?? "")]);
  if (wanted !== drawn) drawView();
  drawn = wanted;
  drawResult();
}

function replaceAddress(changes) {
  location.replace(address(changes));
  draw();
}

function goToViews() {
  byId("views").scrollIntoView();
  byId("views").querySelector("[aria-current]").focus({ preventScroll: true });
}

byId("filters").oninput = byId("filters").onchange = ({ target }) =>
  replaceAddress({ [target.name]: target.type === "checkbox" ? target.checked && "1" : target.value });
byId("filters").onsubmit = (event) => event.preventDefault();
byId("result").onclose = () => byId("result").open || replaceAddress({});
byId("result").onclick = ({ target, clientX, clientY }) => {
  const box = byId("result").getBoundingClientRect();
  const outside = clientX < box.left || clientX > box.right || clientY < box.top || clientY > box.bottom;
  if (target === byId("result") && outside) target.close();
};
window.onhashchange = draw;
document.onclick = (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const target = new URLSearchParams(link.hash.slice(1));
  // A result opens over the page as it is, whatever filters its link was made under.
  if (target.has("test")) location.hash = address({ test: target.get("test"), of: target.get("of"), on: target.get("on") });
  else location.hash = link.hash;
  draw();
  if (!target.has("test") && !link.closest("nav, form")) goToViews();
};
document.onkeydown = (event) => {
  if (event.key !== "/" || event.target.matches("input, select") || byId("result").open) return;
  event.preventDefault();
  if (!["findings", "tests"].includes(state.view)) replaceAddress({ view: "tests" });
  byId("filters").elements.search.focus();
};

document.body.classList.add("scripted");
byId("views").hidden = false;
draw();
if (location.hash && !byId("result").open) goToViews();
