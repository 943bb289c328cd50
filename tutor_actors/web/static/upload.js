// A large file is sent with a progress bar, and one that is too large is not sent. The form works without this.

for (const form of document.querySelectorAll("form[data-upload]")) {
  const words = JSON.parse(form.dataset.upload);
  const field = form.elements.file;
  const button = form.querySelector("button");
  const panel = form.querySelector(".sending");
  const size = () => field.files[0]?.size ?? 0;

  const show = (stage, share) => {
    const [label, bar] = [panel.querySelector("label"), panel.querySelector("progress")];
    if (label.textContent !== words[stage]) label.textContent = words[stage];
    if (share > 0) bar.value = share;
    else bar.removeAttribute("value");
    bar.hidden = stage === "failed";
    panel.hidden = false;
  };

  const follow = async (request) => {
    show("reading", 0);
    while (request.readyState !== request.DONE) {
      const found = await fetch("/upload/progress").then((reply) => reply.json()).catch(() => ({}));
      if (found.stage && request.readyState !== request.DONE) show(found.stage, found.share);
      await new Promise((wake) => setTimeout(wake, 500));
    }
  };

  const fail = () => {
    button.disabled = false;
    show("failed");
  };

  // The server either sends the browser on to the preview, or gives this page again with what is wrong.
  const arrive = (request) => {
    if (request.responseURL !== form.action) return location.assign(request.responseURL);
    const problems = [...(request.response?.querySelectorAll("main .error, main .problem, main .finding") ?? [])];
    if (!problems.length) return fail();
    document.querySelectorAll("main .finding, main .problem, main p.error").forEach((each) => each.remove());
    const whole = problems.filter((each) => !each.parentElement.closest(".finding"));
    document.querySelector("h1").after(...whole);
    whole[0].tabIndex = -1;
    whole[0].focus();
    button.disabled = false;
    panel.hidden = true;
  };

  addEventListener("pageshow", () => {
    button.disabled = false;
    panel.hidden = true;
  });

  field.addEventListener("change", () => field.setCustomValidity(size() > form.dataset.most ? words.too_large : ""));

  form.addEventListener("submit", (event) => {
    if (size() <= form.dataset.large) return;
    event.preventDefault();
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => show("sending", loaded / total);
    request.upload.onload = () => follow(request);
    request.onload = () => arrive(request);
    request.onerror = fail;
    request.open("POST", form.action);
    request.setRequestHeader("Accept", "text/html");
    request.responseType = "document";
    request.send(new FormData(form));
    button.disabled = true;
    show("sending", 0);
    panel.scrollIntoView({ block: "nearest" });
  });
}
