// A chat's side of an MCP App, with the strictest sandbox and policy that the specification allows.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { AppBridge, PostMessageTransport, getToolUiResourceUri, isToolVisibilityAppOnly } from "@modelcontextprotocol/ext-apps/app-bridge";

const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";
console.debug = () => {};  // the bridge logs every message, and any line in the console fails a test

window.showApp = async ({ token, args, hostContext }) => {
  const info = { name: "host", version: "1" }, client = new Client(info);
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", location), { requestInit }));
  const { tools } = await client.listTools();
  const uri = getToolUiResourceUri(tools.find((tool) => tool.name === "practice"));
  const { contents: [app] } = await client.readResource({ uri });

  const frame = document.body.appendChild(document.createElement("iframe"));
  frame.sandbox = "allow-scripts";
  frame.style = "width: 100%; border: 0";
  const bridge = window.bridge = new AppBridge(client, info, { serverTools: {}, openLinks: {}, message: { text: {} } }, { hostContext });
  window.asked = [];
  bridge.onopenlink = bridge.onmessage = async (params) => (window.asked.push(params), {});
  bridge.onsizechange = ({ height }) => { frame.style.height = `${height}px`; };
  const ready = new Promise((resolve) => { bridge.oninitialized = resolve; });
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = app.text.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${POLICY}">`);
  await ready;
  await bridge.sendToolInput({ arguments: args });
  await bridge.sendToolResult(await client.callTool({ name: "practice", arguments: args }));
  return {
    mimeType: app.mimeType,
    hidden: tools.filter(isToolVisibilityAppOnly).map((tool) => tool.name),
    ping: await bridge.request({ method: "ping" }),
  };
};
