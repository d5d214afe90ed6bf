"use strict";
const body = document.querySelector("tbody");
const rows = [...body.rows];
const details = document.querySelectorAll("template");
const filter = document.getElementById("filter");
const onlyDiverged = document.getElementById("only-diverged");
const modules = [...document.querySelectorAll("[data-module]")];

function select(layer) {
  for (const old of document.querySelectorAll(".selected")) old.classList.remove("selected");
  for (const own of document.querySelectorAll(`[data-layer="${layer}"]`)) own.classList.add("selected");
  document.getElementById("details").replaceChildren(details[layer].content.cloneNode(true));
  for (const own of document.querySelectorAll(".scroll .selected")) reveal(own);
}

// Scrolls the element's own pane, and never the page.
function reveal(element) {
  const pane = element.closest(".scroll");
  const top = element.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  if (top < 30 || top > pane.clientHeight - 30) pane.scrollTop += top - pane.clientHeight / 2;
}

function applyFilter() {
  const words = filter.value.toLowerCase().split(/\s+/);
  const module = modules.find((it) => it.ariaPressed === "true")?.dataset.module;
  for (const row of rows) {
    const text = [1, 2, 3, 9].map((at) => row.cells[at].textContent).join(" ").toLowerCase();
    const isWanted = !onlyDiverged?.checked || row.classList.contains("diverged");
    const isInModule = !module || `${row.cells[3].textContent}.`.startsWith(`${module}.`);
    row.hidden = !(isWanted && isInModule && words.every((word) => text.includes(word)));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("count").textContent = `${shown} of ${rows.length}`;
}

// Empty cells stay last in both directions.
function sortBy(heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const collator = new Intl.Collator("en", { numeric: true });
  const order = (a, b) =>
    (a.textContent === "") - (b.textContent === "") ||
    sign * ("key" in a.dataset ? a.dataset.key - b.dataset.key : collator.compare(a.textContent, b.textContent));
  body.replaceChildren(...rows.toSorted((a, b) => order(a.cells[heading.cellIndex], b.cells[heading.cellIndex])));
}

function toggle(module) {
  for (const own of modules) own.ariaPressed = own === module && own.ariaPressed !== "true";
  applyFilter();
}

function activate({ target }) {
  const layer = target.closest("[data-layer]");
  if (layer) select(layer.dataset.layer);
}

document.addEventListener("click", activate);
body.addEventListener("keydown", (event) => event.key === "Enter" && activate(event));
for (const heading of document.querySelectorAll("th")) heading.addEventListener("click", () => sortBy(heading));
filter.addEventListener("input", applyFilter);
onlyDiverged?.addEventListener("change", applyFilter);
for (const module of modules) module.addEventListener("click", () => toggle(module));
applyFilter();
document.querySelector(".verdict button")?.click();
