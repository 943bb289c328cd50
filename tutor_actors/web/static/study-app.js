// The study page inside a chat, as an MCP App. It speaks JSON-RPC to the host, which passes tool calls to the server.
function studyInChat(appInfo, catalogues) {
  const PRIVATE = "tutor-actors/app", WAIT_MS = 20_000, PATIENCE_MS = 2_000;
  const [root, screen, status, open, address, style] = ["study", "screen", "status", "open", "address", "study-style"]
    .map((id) => document.getElementById(id));
  const dark = [...style.sheet.cssRules].find((rule) => rule.conditionText?.includes("dark"));
  const waiting = new Map();
  let lastId = 0, locale = navigator.language, texts = catalogues.en, host = {}, token, url = address.value;

  const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  const request = (method, params) => new Promise((resolve, reject) => {
    const id = ++lastId;
    waiting.set(id, { resolve, reject });
    setTimeout(() => waiting.delete(id) && reject(new Error("The host did not answer")), WAIT_MS);
    post({ id, method, params });
  });
  const granted = (method, params) => request(method, params).then((result) => !result?.isError, () => false);
  const final = (text) => Object.assign(new Error(text), { final: true });

  function speak(language) {
    document.documentElement.lang = language;
    texts = catalogues[language];
    document.title = document.querySelector("h1").textContent = texts.title;
    root.dataset.offline = texts.offline;
    open.textContent = texts.open_page;
    address.labels[0].textContent = texts.copy_link;
  }

  function adapt({ theme, locale: spoken }) {
    locale = spoken ?? locale;
    if (!theme) return;
    document.documentElement.style.colorScheme = theme;
    dark.media.mediaText = theme === "dark" ? "all" : "not all";
  }

  function offer(link) {
    address.value = link;
    address.parentElement.hidden = false;
  }

  async function visit(link) {
    if (host.openLinks && await granted("ui/open-link", { url: link })) return;
    offer(link);
    address.focus();
  }
  open.addEventListener("click", () => visit(url));
  address.addEventListener("focus", () => address.select());

  // Each result brings the next token, in the part that a host keeps from the model. It travels nowhere else, so the
  // app cannot run in a host that drops that part from replies.
  function take(result) {
    const given = result._meta?.[PRIVATE];
    if (given) token = given.token;
    if (given?.language) speak(given.language);
    return given;
  }
  const call = (name, args) => request("tools/call", { name, arguments: args });

  async function step(fields) {
    const attempt = async () => take(await call("practice_step", { token, fields: { ...fields, locale } }));
    // The token is spent if a reply was lost, or if the learner has studied elsewhere meanwhile.
    const given = (token && await attempt()) ?? (take(await call("practice", {})) && await attempt());
    if (!given) throw final(texts.failed);
    return given.shown;
  }

  const page = study({
    pause: 700,  // a preview is a tool call, and those are rationed
    step,
    follow(href) {
      const link = new URL(href, url), key = new URL(url).searchParams.get("key");
      if (key) link.searchParams.set("key", key);
      return visit(link.href);
    },
    say: (text) => granted("ui/message", { role: "user", content: [{ type: "text", text }] }),
  });

  // Some hosts keep only a result's text, which is the same JSON.
  function linkIn(result) {
    try {
      return result.structuredContent?.url ?? JSON.parse(result.content[0].text).url;
    } catch {
      return undefined;
    }
  }

  function giveUp(text) {
    status.textContent = text;
    offer(url);
  }

  // `result` is that of the model's call, or what the host left of it. Without one, the app makes the call itself.
  async function begin(result) {
    try {
      if (!result.isError && !linkIn(result)) {
        if (!host.serverTools) return giveUp(texts.no_app);
        result = await call("practice", chosen ?? {});
      }
      if (!linkIn(result)) return giveUp(texts.not_opened);
      url = address.value = linkIn(result);
      take(result);
      if (!host.serverTools) return giveUp(texts.no_app);
      const { key, ...choice } = Object.fromEntries(new URL(url).searchParams);
      const shown = await step(choice);
      if (!touched) page.begin(shown);
    } catch {
      giveUp(texts.no_app);
    }
  }

  // The app opens once. Later notifications are echoes of its own calls, unless they bring a choice that it lacked.
  let chosen, patience, opened = false, touched = false, turn;
  function start(result = {}) {
    clearTimeout(patience);
    opened = true;
    turn = turn.then(() => begin(result));
  }
  function wait() {
    clearTimeout(patience);
    if (!opened) patience = setTimeout(start, PATIENCE_MS);
  }
  for (const type of ["input", "click", "keydown"]) screen.addEventListener(type, () => { touched = true; });
  document.getElementById("tabs").addEventListener("click", () => { touched = true; });

  const handlers = {
    "ping"() {},
    "ui/resource-teardown"() {},
    "ui/notifications/host-context-changed": adapt,
    "ui/notifications/tool-input-partial": wait,
    "ui/notifications/tool-input"({ arguments: args }) {
      wait();
      if (chosen || !args || args.token || !Object.keys(args).length) return;
      chosen = args;
      if (opened && !touched) start();
    },
    "ui/notifications/tool-result": (result) => opened || start(result),
    "ui/notifications/tool-cancelled": () => opened || start({ isError: true }),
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

  const greeted = request("ui/initialize", { appInfo, appCapabilities: {}, protocolVersion: "2026-01-26" });
  turn = greeted.catch(() => ({})).then((hello) => {
    host = hello.hostCapabilities ?? {};
    adapt(hello.hostContext ?? {});
    speak(locale.slice(0, 2) in catalogues ? locale.slice(0, 2) : "en");
    status.textContent = texts.loading;
    open.hidden = !host.openLinks;
    address.parentElement.hidden = !open.hidden;
    post({ method: "ui/notifications/initialized" });
    new ResizeObserver(() => {
      post({ method: "ui/notifications/size-changed", params: { height: Math.ceil(document.body.getBoundingClientRect().height) } });
    }).observe(document.body);
    wait();
  });
}
