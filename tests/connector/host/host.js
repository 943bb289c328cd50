// A chat's side of an MCP App, with the strictest sandbox and policy that the specification allows.
// `habits` are the ways in which real hosts differ from it:
//   input, result  The fields that the notification keeps, or null if it is never sent.
//   replies        The fields kept in a reply to the app's own call, or null if such calls are refused.
//   echoes         The app's calls also come back to it as notifications, "before" or "after" the reply.
//   style          A style sheet that goes before the app's.
//   capabilities   What the host says that it can do.
//   cancels        The model's call is cancelled.
//   refuses        It declines to open a link or to send a message.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { AppBridge, PostMessageTransport, getToolUiResourceUri, isToolVisibilityAppOnly } from "@modelcontextprotocol/ext-apps/app-bridge";

const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";
const WHOLE = ["content", "structuredContent", "_meta", "isError"];
const USUAL = {
  input: ["arguments"], result: WHOLE, replies: WHOLE,
  capabilities: { serverTools: {}, openLinks: {}, message: { text: {} } },
};
const only = (names, message) => Object.fromEntries(Object.entries(message).filter(([name]) => names.includes(name)));
console.debug = () => {};  // the bridge logs every message, and any line in the console fails a test

window.showApp = async ({ token, args, hostContext, habits }) => {
  const { input, result, replies, echoes, style, capabilities, cancels, refuses } = { ...USUAL, ...habits };
  const info = { name: "host", version: "1" }, client = new Client(info);
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", location), { requestInit }));
  const { tools } = await client.listTools();
  const uri = getToolUiResourceUri(tools.find((tool) => tool.name === "practice"));
  const { contents: [app] } = await client.readResource({ uri });
  const opening = await client.callTool({ name: "practice", arguments: args });

  const frame = document.body.appendChild(document.createElement("iframe"));
  frame.sandbox = "allow-scripts";
  frame.style = "width: 100%; border: 0";
  const bridge = window.bridge = new AppBridge(null, info, capabilities, { hostContext });
  window.asked = [];
  window.called = [];
  bridge.onopenlink = bridge.onmessage = async (params) => (window.asked.push(params), refuses ? { isError: true } : {});
  bridge.onsizechange = ({ height }) => { frame.style.height = `${height}px`; };
  bridge.oncalltool = async (params) => {
    window.called.push(params.name);
    if (!replies) throw new Error("An app may not call tools here");
    if (echoes) await bridge.sendToolInput({ arguments: params.arguments });
    const reply = only(replies, await client.callTool(params));
    if (echoes === "before") await bridge.sendToolResult(reply);
    if (echoes === "after") setTimeout(() => bridge.sendToolResult(reply));
    return reply;
  };
  window.notify = async (input, result) => {
    if (input) await bridge.sendToolInput(only(input, { arguments: args }));
    if (result) await bridge.sendToolResult(only(result, opening));
  };
  const ready = new Promise((resolve, reject) => {
    bridge.oninitialized = resolve;
    setTimeout(reject, 20_000, new Error("The app never said that it was initialized"));
  });
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  const first = `<meta http-equiv="Content-Security-Policy" content="${POLICY}">${style ? `<style>${style}</style>` : ""}`;
  frame.srcdoc = app.text.replace("<head>", `<head>${first}`);
  await ready;
  await (cancels ? bridge.sendToolCancelled({ reason: "user action" }) : notify(input, result));
  return {
    mimeType: app.mimeType,
    hidden: tools.filter(isToolVisibilityAppOnly).map((tool) => tool.name),
    ping: await bridge.request({ method: "ping" }),
  };
};
