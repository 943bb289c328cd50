// Conveniences only: every page works without them.

// A double click sends a form once. A page's own script that takes over a form is left alone.
addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  if (event.timeStamp - form.dataset.sentAt < 2000) event.preventDefault();
  else form.dataset.sentAt = event.timeStamp;
});

// Browsers give the clipboard only to HTTPS and to localhost.
for (const button of navigator.clipboard ? document.querySelectorAll(".copy button") : []) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.previousElementSibling.textContent);
    button.textContent = button.dataset.copied;
  });
}
