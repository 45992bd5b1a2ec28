// The filter box of the comparison. It hides the rows and timelines that lack one of the typed words.
"use strict";

{
  const box = document.getElementById("filter");
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const sections = [...document.querySelectorAll(".filtered")].map((section) => ({
    counts: document.querySelectorAll(`[data-counts="${section.id}"]`),
    entries: [...section.querySelectorAll("[data-entry]")].map((entry) => ({
      entry,
      text: plain(entry.dataset.entry || entry.textContent),
    })),
  }));

  const apply = () => {
    const words = plain(box.value).split(/\s+/).filter(Boolean);
    for (const { counts, entries } of sections) {
      for (const { entry, text } of entries) entry.hidden = !words.every((word) => text.includes(word));
      const shown = entries.filter(({ entry }) => !entry.hidden).length.toLocaleString("en");
      for (const count of counts) {
        count.dataset.all ??= count.textContent;
        count.textContent = words.length ? `${shown} of ${count.dataset.all}` : count.dataset.all;
      }
    }
  };
  box.hidden = false;
  box.addEventListener("input", apply);
  window.addEventListener("pageshow", () => box.value && apply());
}
