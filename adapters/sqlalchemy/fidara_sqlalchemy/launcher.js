// Puts Fidara's launcher in the page. The script tag's data attributes say where Fidara and the tokens are.
(() => {
  const { fidara, tokenUrl, csrf } = document.currentScript.dataset;
  const token = async () => {
    const reply = await fetch(tokenUrl, { method: "POST", headers: { "X-CSRFToken": csrf ?? "" } });
    if (!reply.ok) throw new Error(`No chat token: ${reply.status}`);
    return (await reply.json()).token;
  };
  const script = document.createElement("script");
  script.src = `${fidara}/embed.js`;
  script.onload = () => window.Fidara.embed({ token });
  document.head.append(script);
})();
