"use strict";
const search = document.getElementById("search");
const routine = document.getElementById("routine");
const items = [...document.querySelectorAll(".item, .fact")];
const MOST_UNFOLDED = 40;

const isFolded = (element) => element.classList.contains("routine") && !routine?.checked;
const texts = new WeakMap();
function textOf(element) {
  if (!texts.has(element)) texts.set(element, element.textContent.toLowerCase());
  return texts.get(element);
}

// Each word must be in the section's title, the item's title, or one and the same field.
function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const lacking = (rest, element) => rest.filter((word) => !textOf(element).includes(word));
  const found = [];
  for (const item of items) {
    const edits = item.querySelectorAll(".edit");
    const title = edits.length ? item.firstElementChild : item;
    const rest = lacking(lacking(words, item.parentElement.firstElementChild), title);
    let hasEdit = false;
    for (const edit of edits) {
      edit.hidden = lacking(rest, edit).length > 0;
      hasEdit ||= !edit.hidden && !isFolded(edit);
    }
    item.hidden = rest.length > 0 && !hasEdit;
    if (!item.hidden && !isFolded(item)) found.push(item);
  }
  const sections = new Set(found.map((item) => item.parentElement));
  for (const link of document.querySelectorAll("nav a")) {
    const section = document.getElementById(link.hash.slice(1));
    link.hidden = section.hidden = words.length > 0 && !sections.has(section);
  }
  if (words.length && found.length <= MOST_UNFOLDED) found.forEach((item) => (item.open = true));
  document.getElementById("count").value = words.length ? `${found.length} found` : "";
}

function step(direction) {
  const titles = [...document.querySelectorAll("summary")].filter(
    (title) => !title.closest("[hidden]") && !isFolded(title.parentElement),
  );
  titles[Math.max(titles.indexOf(document.activeElement) + direction, 0)]?.focus();
}

search.addEventListener("input", filter);
routine?.addEventListener("change", filter);
document.getElementById("fold").addEventListener("click", () => {
  const open = !items.some((item) => item.open);
  items.forEach((item) => (item.open = open));
});
document.addEventListener("keydown", (event) => {
  if (event.target === search || event.ctrlKey || event.metaKey || event.altKey) return;
  const action = { "/": () => search.focus(), j: () => step(1), k: () => step(-1) }[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
});
