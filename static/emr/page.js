// htmx leaves the page as it was when a request fails, which would look like an answer.
const notice = document.getElementById("request-failed");

function report(message) {
  notice.textContent = message;
  notice.hidden = false;
}

document.addEventListener("htmx:beforeRequest", () => (notice.hidden = true));
document.addEventListener("htmx:sendError", () => report("The server could not be reached. Try again."));
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const answer = new DOMParser().parseFromString(xhr.responseText, "text/html");
  const reason = answer.querySelector("[role=alert]:not([hidden])")?.textContent;
  report(reason ?? `The request failed with status ${xhr.status}. Try again.`);
});

// The second half of a double click would log a recall twice, send a password that has just been replaced,
// or press whatever the next page has in the same place.
document.addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("a, button")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

// A key presses the button or link that shows it, unless the reader is typing.
document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("input:not([type=checkbox]), textarea, select");
  if (typing || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const control = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (control) {
    event.preventDefault();
    control.click();
  }
});

document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-select-all]")) {
    for (const box of target.form.querySelectorAll("tbody [type=checkbox]")) box.checked = target.checked;
  } else if (target.type === "range") {
    target.nextElementSibling.value = target.value;
  }
});

// After a question, the keys should label its answer rather than lengthen it.
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id === "result") target.querySelector(".verdict")?.focus({ preventScroll: true });
});

document.addEventListener("htmx:beforeRequest", (event) => {
  if (event.target.matches("[data-pause-on-focus]:focus-within")) event.preventDefault();
});

// The server would refuse it too, but only once it has been sent.
document.addEventListener("change", ({ target }) => {
  if (!target.matches("[type=file][data-limit]")) return;
  const size = [...target.files].reduce((sum, file) => sum + file.size, 0);
  target.setCustomValidity(size > target.dataset.limit ? "This is over the limit. Use the import_memories command." : "");
});

// Going back or reloading then shows the logged recall, instead of asking and logging it again.
const loggedAt = document.querySelector("[data-logged-at]")?.dataset.loggedAt;
if (loggedAt) history.replaceState(history.state, "", loggedAt);
