// Follows the document, and sends the person's decisions. Answers become text nodes, except for the
// comparison, which the server has built as a tree.

const POLL_MS = 1000;
// A click meant for one candidate must not land on the one that has just replaced it.
const SETTLE_MS = 1500;

const one = (selector) => document.querySelector(selector);
let shown = {};
let stamp = null;
let words = [];
let allowedRisks = [];

async function call(name, fields = {}) {
  try {
    return await (await fetch(name, { method: "POST", body: JSON.stringify(fields) })).json();
  } catch {
    return { ok: false, lost: true, message: "docpatch review has stopped. Start it again to go on." };
  }
}

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function say(message, isProblem = false) {
  Object.assign(one("#notice"), { textContent: message, className: isProblem ? "problem" : "" });
}

function list(selector, items) {
  one(selector).hidden = !items.length;
  one(`${selector} ul`).replaceChildren(...items.map((children) => make("li", {}, ...children)));
}

function offerDecision(isOffered) {
  one("#accept").disabled = one("#discard").disabled = !isOffered;
}

function show(view) {
  const previous = shown;
  shown = view;
  if (!view.ok) {
    offerDecision(false);
    return say(view.message, true);
  }
  if (previous.ok === false) say("");
  const entries = view.selection_error ? [view.selection_error] : (view.selection ?? []);
  list("#selection", entries.map((entry) => [entry.target ? `${entry.target}: “${entry.text}”` : entry]));
  if (previous.revision === view.revision && previous.review_token === view.review_token) return;

  one("#state").textContent = view.review_token ? "Edits are waiting for your review" : `No edits are waiting; this is the ${view.version} version`;
  one("#changes").outerHTML = view.changes;
  one("#sides").outerHTML = view.sides;
  one("#high-risk").hidden = !view.high_risk.length;
  one("#high-risk p").textContent = view.high_risk.join(", ");
  list("#findings", view.findings.map(({ at, severity, message }) => [
    at.split("#")[0], make("span", { className: `risk ${severity}` }, severity), make("p", {}, message),
  ]));
  words = [];
  offerSelection();
  const isReplacement = previous.ok !== undefined && view.review_token;
  offerDecision(view.review_token && !isReplacement);
  if (isReplacement) {
    say("New edits have arrived.");
    setTimeout(() => offerDecision(shown.review_token === view.review_token), SETTLE_MS);
  }
  drawPictures();
}

async function drawPictures() {
  const { revision, review_token } = shown;
  one("#pictures").hidden = !review_token;
  one("#pictures div").replaceChildren();
  one("#allow").hidden = true;
  if (!review_token) return;
  one("#pictures p").textContent = "Drawing what changed…";
  const answer = await call("pictures", { revision, allow_risks: allowedRisks });
  if (review_token !== shown.review_token) return;
  const isBlocked = answer.error_code === "RISK_BLOCKED";
  const reason = isBlocked ? `This file holds ${answer.risks.join(", ")} content, so it was not drawn.` : `No pictures: ${answer.message}`;
  one("#pictures p").textContent = answer.ok ? "" : reason;
  one("#allow").hidden = !isBlocked;
  one("#allow").onclick = () => {
    allowedRisks = [...allowedRisks, ...answer.risks];
    drawPictures();
  };
  const figure = (caption, src) => make("figure", {}, ...(src ? [make("figcaption", {}, caption), make("img", { src, alt: caption })] : []));
  one("#pictures div").replaceChildren(...(answer.pairs ?? []).map(([at, before, after]) =>
    make("div", { className: "line" }, figure(`${at} before`, before), figure(`${at} after`, after))));
}

// JavaScript counts UTF-16 units, as ranges in a grant do.
function selectedWords() {
  const selection = getSelection();
  if (selection.isCollapsed) return [];
  const range = selection.getRangeAt(0);
  return [...document.querySelectorAll("[data-at]")].filter((holder) => range.intersectsNode(holder)).map((holder) => {
    const offset = (node, at, otherwise) => {
      if (!holder.contains(node)) return otherwise;
      const before = new Range();
      before.setStart(holder, 0);
      before.setEnd(node, at);
      return before.toString().length;
    };
    const ends = [offset(range.startContainer, range.startOffset, 0), offset(range.endContainer, range.endOffset, holder.textContent.length)];
    return { target: holder.dataset.at, range: ends };
  }).filter(({ range }) => range[0] < range[1]);
}

function selectedEntries() {
  return [...[...document.querySelectorAll("#sides input:checked")].map((box) => box.value), ...words];
}

function offerSelection() {
  one("#hand").disabled = !selectedEntries().length;
}

async function follow() {
  const answer = await call("stamp");
  if (!answer.ok) {
    stamp = null;
    return show(answer);
  }
  document.title = `Review ${(one("#name").textContent = answer.name)}`;
  if (answer.stamp !== stamp) {
    const view = await call("view");
    stamp = view.retryable ? null : answer.stamp;
    show(view);
  }
}

async function act(name, fields, done) {
  const answer = await call(name, fields);
  await follow();
  say(answer.ok ? done(answer) : answer.message, !answer.ok);
}

one("#accept").onclick = () => act("accept", { token: shown.review_token }, ({ file }) => `Accepted as ${file}`);
one("#discard").onclick = () => act("discard", { token: shown.review_token }, () => "Discarded. A backup was kept.");
one("#clear").onclick = () => act("clear", {}, () => "The agent may change the whole document again.");
one("#hand").onclick = () => act("select", { revision: shown.revision, entries: selectedEntries() }, () => "The agent may now change only your selection.");
// Pressing the button must not drop the words that it is about to hand over.
one("#hand").onmousedown = (event) => event.preventDefault();
document.addEventListener("change", offerSelection);
document.addEventListener("selectionchange", () => {
  if (document.activeElement !== one("#hand")) words = selectedWords();
  offerSelection();
});

for (;;) {
  await follow();
  await new Promise((resolve) => setTimeout(resolve, POLL_MS));
}
