// A content security policy does not cover WebRTC, nor a hint to connect early. The header Connection-Allowlist does,
// and this stands in for it as far as it can where a browser lacks it. A new frame would have WebRTC again.
{
  for (const name of Object.getOwnPropertyNames(window)) if (/^(webkit|moz)?RTC/.test(name)) delete window[name];
  const BANNED = 'iframe, frame, object, embed, meta, link:not([rel="stylesheet" i])';
  const watch = (root) => {
    const clear = () => root.querySelectorAll(BANNED).forEach((each) => each.remove());
    new MutationObserver(clear).observe(root, { childList: true, subtree: true });
    return root;
  };
  const attach = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) { return watch(attach.call(this, options)); };
  watch(document);
  window.withoutBanned = (html) => {
    const { content } = Object.assign(document.createElement("template"), { innerHTML: html });
    content.querySelectorAll(BANNED).forEach((each) => each.remove());
    return content;
  };
}
