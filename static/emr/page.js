// htmx leaves the page as it was when a request fails, which would look like an answer.
const notice = document.getElementById("request-failed");

function report(message) {
  notice.textContent = message;
  notice.hidden = false;
}

document.addEventListener("htmx:beforeRequest", () => (notice.hidden = true));
document.addEventListener("htmx:sendError", () => report("The server could not be reached. Try again."));
document.addEventListener("htmx:responseError", ({ detail }) =>
  report(`The request failed with status ${detail.xhr.status}. Try again.`),
);
