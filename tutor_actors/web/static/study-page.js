study({
  async step(fields, { aside } = {}) {
    const response = await fetch("/study/step", {
      method: "POST",
      body: JSON.stringify({ ...fields, csrf: document.getElementById("study").dataset.csrf }),
      redirect: "manual",
      signal: AbortSignal.timeout(15_000),
    });
    if (response.ok) return response.json();
    // Signed out, or signed in as someone else. The page leads through signing in, and what was typed is kept.
    if (!aside && (response.type === "opaqueredirect" || response.status === 403)) location.reload();
    const lasting = response.status >= 400 && response.status <= 500 && ![403, 408, 429].includes(response.status);
    throw Object.assign(new Error(document.getElementById("study").dataset.failed), { final: lasting });
  },
});
