// The keys, and the part of a view that is slow to make. Every view works without this file.

/** @param {string} selector @param {ParentNode} within */
const all = (selector, within = document) => [...within.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);

/** Moves the focus through the items. @param {number} step */
function move(step) {
  const items = all(".item");
  const at = items.findIndex((item) => item.contains(document.activeElement));
  const next = items[at < 0 ? 0 : at + step];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

/** Presses the control with this key, in the notice or else in the item that has the focus. @param {string} key */
function press(key) {
  const places = [...all(".toast"), ...all(".item:focus-within")];
  const control = places.flatMap((place) => all("[aria-keyshortcuts]", place)).find((own) => own.ariaKeyShortcuts === key);
  if (control?.parentElement instanceof HTMLDetailsElement) {
    control.parentElement.open = true;
    all("textarea", control.parentElement)[0]?.focus();
  } else {
    control?.click();
  }
  return control !== undefined;
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (target instanceof HTMLTextAreaElement && key === "Enter") {
    event.preventDefault();
    target.form?.requestSubmit(target.form.querySelector("button"));
  } else if (target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement) {
    if (key === "Escape") all(".item:focus-within")[0]?.focus();
  } else if (key === "j" || key === "k") {
    move(key === "j" ? 1 : -1);
  } else if (!event.repeat && press(key)) {
    event.preventDefault();
  }
});

// A second press would be refused, and that would hide that the first one worked.
document.addEventListener("submit", (event) => {
  if (!(event.target instanceof HTMLFormElement) || event.target.method !== "post") return;
  if (document.body.ariaBusy) event.preventDefault();
  document.body.ariaBusy = "true";
});

// The last item of a list may have been the one that was answered.
if (location.hash.startsWith("#item-")) (document.getElementById(location.hash.slice(1)) ?? all(".item").at(-1))?.focus();

for (const link of all("a[data-load]")) {
  link.ariaBusy = "true";
  fetch(link.getAttribute("href") ?? "")
    .then((response) => response.text())
    .then((text) => link.parentElement?.replaceWith(new DOMParser().parseFromString(text, "text/html").getElementById("loaded") ?? link))
    .finally(() => (link.ariaBusy = null));
}
