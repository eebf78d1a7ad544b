// Every page works without this. It adds the theme, the keys, and parts that load later or refresh.
const root = document.documentElement;
root.dataset.theme = localStorage.getItem("theme") ?? "";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const REFRESH_MS = 3000;

function switchTheme() {
  const dark = (root.dataset.theme || (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
  localStorage.setItem("theme", (root.dataset.theme = dark ? "light" : "dark"));
}

async function mainOf(address) {
  const text = await (await fetch(address)).text();
  return new DOMParser().parseFromString(text, "text/html").querySelector("main");
}

// A link marked data-load gives way to the page that it leads to.
function loadParts(within) {
  return Promise.all(all("a[data-load='']", within).map(async (link) => {
    link.dataset.load = "begun";
    const part = await mainOf(link.href).catch(() => null);
    if (!part) return;
    const parent = link.parentElement;
    link.replaceWith(...part.children);
    await loadParts(parent);
  }));
}

async function follow(seen) {
  const main = document.querySelector("main");
  if (!("live" in main.dataset)) return;
  const busy = () => document.hidden || document.activeElement.matches("input, select") ||
    !getSelection().isCollapsed || main.querySelector("input:checked, audio.started");
  const fresh = busy() ? null : await mainOf(location.href).catch(() => null);
  if (fresh && fresh.outerHTML !== seen) {
    const text = fresh.outerHTML;
    await loadParts(fresh);
    if (!busy()) {
      const focused = main.contains(document.activeElement) && document.activeElement.getAttribute("href");
      for (const open of all("details[open][id]")) fresh.querySelector(`#${open.id}`)?.setAttribute("open", "");
      main.replaceWith(fresh);
      if (focused) all("a", fresh).find((a) => a.getAttribute("href") === focused)?.focus({ preventScroll: true });
      seen = text;
    }
  }
  setTimeout(follow, REFRESH_MS, seen);
}

// Rows are marked data-row. The keys move between their links, as in a grid.
function move(down, right) {
  const stops = (row) => (row.matches("a, summary") ? [row] : all("a", row));
  const rows = all("[data-row]").filter((row) => stops(row).length);
  const at = rows.findIndex((row) => row.contains(document.activeElement));
  const column = at < 0 ? 0 : stops(rows[at]).indexOf(document.activeElement) + right;
  const row = rows[at < 0 ? 0 : at + down];
  if (row) stops(row)[Math.max(0, Math.min(column, stops(row).length - 1))].focus();
}

function unfold() {
  const parts = all("main details");
  const open = parts.some((part) => !part.open);
  for (const part of parts) part.open = open;
}

// A call's timeline follows its recording, and a click on it or on a turn's time plays from there.
function followCall({ target: audio }) {
  const phone = audio.closest?.(".phone");
  if (!phone) return;
  const now = audio.currentTime;
  audio.classList.add("started");
  for (const end of ["x1", "x2"]) phone.querySelector(".playhead").setAttribute(end, `${(100 * now) / phone.dataset.seconds}%`);
  const live = all("[data-turn]", phone).filter(({ dataset }) => dataset.from <= now && now < dataset.until);
  for (const turn of all(".turn")) turn.classList.toggle("playing", live.some((bar) => bar.dataset.turn === turn.id));
}

function seekCall(event) {
  const audio = document.querySelector(".phone audio");
  const cue = event.target.closest(".cue");
  const box = event.target.closest(".lanes svg")?.getBoundingClientRect();
  if (!audio || !(cue || box)) return;
  audio.currentTime = cue?.dataset.at ?? ((event.clientX - box.left) / box.width) * audio.closest(".phone").dataset.seconds;
  audio.play().catch(() => {});
}

addEventListener("timeupdate", followCall, true);
addEventListener("click", seekCall);

const keys = {
  j: () => move(1, 0),
  k: () => move(-1, 0),
  e: unfold,
  t: switchTheme,
  "/": () => document.querySelector("input[type=search]")?.select(),
  "?": () => document.querySelector("dialog").showModal(),
};
const arrows = { ArrowDown: [1, 0], ArrowUp: [-1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

addEventListener("keydown", (event) => {
  const typing = event.target.matches("input:not([type=checkbox]), select");
  if (typing && event.key === "Escape") event.target.blur();
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const link = all("a[data-key]").find((a) => a.dataset.key === event.key);
  const arrow = event.target.closest("[data-row]") && arrows[event.key];
  if (link) link.click();
  else if (arrow) move(...arrow);
  else if (Object.hasOwn(keys, event.key)) keys[event.key]();
  else return;
  event.preventDefault();
});

addEventListener("click", (event) => {
  const key = event.target.closest("button[data-key]")?.dataset.key;
  if (key) keys[key]();
});

addEventListener("change", (event) => {
  if (event.target.matches("select[data-submit]")) event.target.form.requestSubmit();
});

addEventListener("DOMContentLoaded", () => {
  root.classList.add("scripted");
  const seen = document.querySelector("main").outerHTML;
  document.querySelector(".tabs [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
  const mark = location.hash ? null : document.querySelector(".source mark");
  if (mark?.getBoundingClientRect().bottom > innerHeight) mark.scrollIntoView({ block: "center" });
  loadParts(document).then(() => setTimeout(follow, REFRESH_MS, seen));
});
