// Shortcuts and search as you type. Every page works without this file.
"use strict";

const search = document.getElementById("search");
const firstResult = () => document.querySelector("main [aria-label=Offices] a, .items a");

document.addEventListener("keydown", (event) => {
  const field = event.target.closest("input, textarea");
  const modified = event.ctrlKey || event.metaKey;
  if (event.key === "/" && !field && !modified) {
    search.focus();
    search.select();
  } else if (event.key === "Enter" && field && modified) {
    field.form.requestSubmit();
  } else if (event.key === "ArrowDown" && field === search && firstResult()) {
    firstResult().focus();
  } else {
    return;
  }
  event.preventDefault();
});

// The results take the page's place, under the address that the form would have gone to.
let pending = new AbortController();
let shown = location.pathname + location.search;

search.addEventListener("input", async () => {
  pending.abort();
  pending = new AbortController();
  if (!search.value.trim()) return;
  const address = `/search?${new URLSearchParams({ q: search.value })}`;
  let html;
  try {
    html = await (await fetch(address, { signal: pending.signal })).text();
  } catch {
    return; // overtaken by the next key, or the server is gone; Enter will say so
  }
  const page = new DOMParser().parseFromString(html, "text/html");
  history[location.pathname === "/search" ? "replaceState" : "pushState"](null, "", address);
  shown = address;
  document.title = page.title;
  document.querySelector("header [aria-current]")?.removeAttribute("aria-current");
  document.querySelector("main").replaceWith(page.querySelector("main"));
});

// A query that has not been run is kept with its place in the history, so Back and reloading bring it back.
const editor = document.querySelector(".editor textarea");
if (editor) {
  editor.value = history.state?.query ?? editor.value;
  editor.addEventListener("input", () => history.replaceState({ query: editor.value }, ""));
}

window.addEventListener("popstate", () => {
  if (location.pathname + location.search !== shown) location.reload();
});
