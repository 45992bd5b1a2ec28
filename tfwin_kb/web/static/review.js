// The keys of the review queue and of a term's decisions. Each presses a control that is on the page.
"use strict";

{
  const current = () => document.querySelector(".queue [aria-current], .queue[aria-current]");
  let isSaving = false;

  const select = (entry) => {
    current()?.removeAttribute("aria-current");
    entry.setAttribute("aria-current", "true");
  };

  const show = (entry) => {
    select(entry);
    entry.focus({ preventScroll: true });
    entry.scrollIntoView({ block: "nearest" });
  };

  const move = (direction, page) => {
    const entry = current()?.[direction];
    if (entry?.matches("article")) show(entry);
    else if (current()?.matches("article")) document.querySelector(`.pager [rel=${page}]`)?.click();
  };

  const press = (control) => {
    control.click();
    const field = control.closest("details[open]")?.querySelector("input:not([type=hidden])");
    field?.focus();
    field?.select();
  };

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const panel = event.target.closest(".decisions details");
    const control = [...(current()?.querySelectorAll("[data-key]") ?? []), ...document.querySelectorAll("aside [data-key]")]
      .find((each) => each.dataset.key === event.key);
    if (event.key === "Escape" && panel) {
      panel.open = false;
      event.target.blur();
      current().focus();
    } else if (event.target.closest(event.key === "Enter" ? "a, button, summary, input, select" : "input, select, textarea")) {
      return;
    } else if (event.key === "j") {
      move("nextElementSibling", "next");
    } else if (event.key === "k") {
      move("previousElementSibling", "prev");
    } else if (control && !event.repeat) { // a key that is held down must not work through the queue
      press(control);
    } else {
      return;
    }
    event.preventDefault();
  });

  document.addEventListener("focusin", (event) => {
    const entry = event.target.closest(".queue > article");
    if (entry) select(entry);
  });

  document.addEventListener("submit", (event) => {
    if (event.target.method !== "post") return;
    if (isSaving) event.preventDefault();
    isSaving = true;
    document.body.setAttribute("aria-busy", "true");
  });

  window.addEventListener("pageshow", () => {
    isSaving = false;
    document.body.removeAttribute("aria-busy");
  });

  if (current()?.matches("article")) show(current());
}
