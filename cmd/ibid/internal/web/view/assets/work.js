// What needs the server: asking, deciding and adding files.
"use strict";

const post = (value) => ({ method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(value) });

// working shows what the workspace is doing, and for how long, until the box is filled.
function working(box, label) {
  const line = element("p", "working", label), began = Date.now();
  box.replaceChildren(line);
  (async () => {
    while (await new Promise((wake) => setTimeout(wake, 400)), line.isConnected) {
      const now = await request("/api/activity").then(JSON.parse, () => ({}));
      const stage = now.stage ? `${now.stage}${now.total ? `, ${Math.floor(100 * now.done / now.total)}%` : ""}` : now.notice;
      line.textContent = [label, stage, `${Math.round((Date.now() - began) / 1000)} s`].filter(Boolean).join(" · ");
    }
  })();
  return line;
}

async function ask(box, save) {
  const given = new URLSearchParams(location.search);
  const scope = { source: given.get("source") ?? "", as_of: given.get("as_of") ?? "" };
  const line = working(box, save ? "Saving the answer" : "Reading the sources");
  const answering = load(box, "/part/answer", post({ ...scope, question: given.get("q"), mode: box.dataset.answer, each: given.has("each"), save }));
  // Keywords are instant, so a slow answer has something to show meanwhile.
  setTimeout(async () => {
    const early = element("div", "");
    if (line.isConnected && await load(early, `/part/hits?${new URLSearchParams({ ...scope, q: given.get("q") })}`) && line.isConnected && one("li", early)) {
      box.append(element("h3", "", "Meanwhile, by keyword"), early);
    }
  }, 300);
  await answering;
}

for (const box of all("[data-load]")) load(box, box.dataset.load);
for (const box of all("[data-answer]")) ask(box, false);
on("click", "[data-save]", (button) => ask(button.closest("[data-answer]"), true));
on("change", ".ask [type=checkbox]", (option) => { if (option.form.q.value) option.form.requestSubmit(); });

async function upload(files) {
  if (!files.length) return;
  const dialog = one(".upload"), box = one("div", dialog), form = new FormData();
  for (const file of files) form.append("file", file);
  dialog.showModal();
  working(box, files.length === 1 ? `Adding ${files[0].name}` : `Adding ${files.length} files`);
  if (await load(box, "/part/ingest", { method: "POST", body: form })) dialog.onclose = () => location.reload();
  if (!dialog.open) dialog.showModal();
}

if (one(".picker")) {
  const picker = one(".picker"), drop = one(".drop");
  const holdsFiles = (event) => event.dataTransfer.types.includes("Files");
  on("click", "[data-pick]", () => picker.click());
  picker.addEventListener("change", () => { upload([...picker.files]); picker.value = ""; });
  addEventListener("dragover", (event) => { if (holdsFiles(event)) { event.preventDefault(); drop.hidden = false; } });
  addEventListener("dragleave", (event) => { if (!event.relatedTarget) drop.hidden = true; });
  addEventListener("drop", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    drop.hidden = true;
    if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
      one(".upload div").replaceChildren(element("p", "notice", "Drop files, not folders. For a folder, run “ibid ingest PATH”."));
      one(".upload").showModal();
    } else upload([...event.dataTransfer.files]);
  });
}

function complain(beside, error) {
  one(".notice.bad", beside.parentElement)?.remove();
  beside.after(element("p", "notice bad", error.message));
}

// The focus moves on only once a decision is recorded, so that a failure is seen.
on("click", "[data-action]", async (button) => {
  const card = button.closest("[data-item]"), id = card.dataset.item, buttons = all("button", card), why = one("[name=why]");
  const { action, keep } = button.dataset;
  card.focus();
  for (const each of buttons) each.disabled = true;
  try {
    await request("/api/review", post({ action, ids: [id], keep, by: one("[name=by]").value, why: why.value }));
    why.value = "";
    const holder = element("div", "");
    holder.innerHTML = await request(`/part/cards?${new URLSearchParams({ id })}`);
    const fresh = holder.firstElementChild, cards = all("[data-item]");
    const next = action !== "undo" && cards.slice(cards.indexOf(card) + 1).find((other) => !other.matches(".decided"));
    card.replaceWith(fresh);
    (next || fresh).focus();
  } catch (error) {
    for (const each of buttons) each.disabled = false;
    complain(button.parentElement, error);
  }
});
one("[data-item]")?.focus({ preventScroll: true });

on("click", "[data-fix]", (button) => {
  button.disabled = true;
  request("/api/lint", { method: "POST" }).then(() => location.reload(), (error) => complain(button.parentElement, error));
});
