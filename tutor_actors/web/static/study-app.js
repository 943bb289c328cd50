// The study page inside a chat, as an MCP App. It speaks JSON-RPC to the host, which passes tool calls to the server.
async function studyInChat(appInfo, catalogues) {
  const PRIVATE = "tutor-actors/app", WAIT_MS = 20_000;
  const [root, status, open] = ["study", "status", "open"].map((id) => document.getElementById(id));
  const dark = [...document.styleSheets[0].cssRules].find((rule) => rule.conditionText?.includes("dark"));
  const waiting = new Map();
  let lastId = 0, locale = navigator.language, texts = catalogues.en, token, url;

  const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  const request = (method, params) => new Promise((resolve, reject) => {
    const id = ++lastId;
    waiting.set(id, { resolve, reject });
    setTimeout(() => waiting.delete(id) && reject(new Error("The host did not answer")), WAIT_MS);
    post({ id, method, params });
  });
  const final = (text) => Object.assign(new Error(text), { final: true });

  function speak(language) {
    document.documentElement.lang = language;
    texts = catalogues[language];
    document.title = document.querySelector("h1").textContent = texts.title;
    root.dataset.offline = texts.offline;
    open.textContent = texts.open_page;
  }

  function adapt({ theme, locale: chosen }) {
    locale = chosen ?? locale;
    if (!theme) return;
    document.documentElement.style.colorScheme = theme;
    dark.media.mediaText = theme === "dark" ? "all" : "not all";
  }

  // Each result brings the next token, in the part that a host keeps from the model.
  function take(result) {
    const given = result._meta?.[PRIVATE];
    if (given) token = given.token;
    if (given?.language) speak(given.language);
    return given;
  }
  const call = async (name, args) => take(await request("tools/call", { name, arguments: args }));

  const page = study({
    pause: 700,  // a preview is a tool call, and those are rationed
    async step(fields) {
      const attempt = () => call("practice_step", { token, fields: { ...fields, locale } });
      // The token is spent if a reply was lost, or if the learner has studied elsewhere meanwhile.
      const given = await attempt() ?? (await call("practice", {}) && await attempt());
      if (!given) throw final(texts.failed);
      return given.shown;
    },
    follow(href) {
      const link = new URL(href, url), key = new URL(url).searchParams.get("key");
      if (key) link.searchParams.set("key", key);
      return request("ui/open-link", { url: link.href });
    },
    say: (text) => request("ui/message", { role: "user", content: [{ type: "text", text }] }),
  });
  open.addEventListener("click", () => request("ui/open-link", { url }));

  let host;
  const handlers = {
    "ping"() {},
    "ui/resource-teardown"() {},
    "ui/notifications/host-context-changed": adapt,
    "ui/notifications/tool-cancelled": () => { status.textContent = texts.no_app; },
    "ui/notifications/tool-result"(result) {
      const given = take(result);
      url = result.structuredContent?.url;
      open.hidden = !(url && host.openLinks);
      if (given && host.serverTools) page.begin(given.choice);
      else status.textContent = result.isError ? texts.not_opened : texts.no_app;
    },
  };
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data?.jsonrpc !== "2.0") return;
    const { id, method, params, result, error } = data;
    if (!method) {
      waiting.get(id)?.[error ? "reject" : "resolve"](error ?? result);
      return void waiting.delete(id);
    }
    const known = Object.hasOwn(handlers, method);
    if (known) handlers[method](params ?? {});
    if (id !== undefined) post(known ? { id, result: {} } : { id, error: { code: -32601, message: "Method not found" } });
  });

  const hello = await request("ui/initialize", { appInfo, appCapabilities: {}, protocolVersion: "2026-01-26" });
  host = hello.hostCapabilities ?? {};
  adapt(hello.hostContext ?? {});
  speak(locale.slice(0, 2) in catalogues ? locale.slice(0, 2) : "en");
  status.textContent = texts.loading;
  post({ method: "ui/notifications/initialized" });
  new ResizeObserver(() => {
    post({ method: "ui/notifications/size-changed", params: { height: Math.ceil(document.body.getBoundingClientRect().height) } });
  }).observe(document.body);
}
