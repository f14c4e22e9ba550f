// Follows the document, and sends the person's decisions. The server builds the document's markup as a tree;
// everything else that it answers becomes text nodes.

const POLL_MS = 1000;
// A click meant for one candidate must not land on the one that has just replaced it.
const SETTLE_MS = 1500;
const NOTICE_MS = 8000;

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const cards = () => all("#document article.card");
const stored = (name) => new Set(JSON.parse(sessionStorage.getItem(location.pathname + name) ?? "[]"));
const store = (name, ids) => sessionStorage.setItem(location.pathname + name, JSON.stringify([...ids]));

const dropped = stored("dropped");
let shown = {};
let stamp = null;
let words = [];
let allowedRisks = [];
let isBusy = false;
let noticeTimer;

document.documentElement.lang = navigator.language.startsWith("zh") ? "zh" : "en";

async function call(name, fields = {}) {
  try {
    return await (await fetch(name, { method: "POST", body: JSON.stringify(fields) })).json();
  } catch {
    return { ok: false, error_code: "lost" };
  }
}

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function phrase(name, ...values) {
  const phrases = one("#phrases").content;
  const found = phrases.getElementById(name) ?? phrases.getElementById("failed");
  return one(`.${document.documentElement.lang}`, found).textContent.replace(/\{(\d)\}/g, (_, n) => values[n]);
}

function say(message, { isProblem = false, stays = isProblem } = {}) {
  Object.assign(one("#notice"), { textContent: message, className: isProblem ? "problem" : "" });
  clearTimeout(noticeTimer);
  if (!stays) noticeTimer = setTimeout(() => one("#notice").replaceChildren(), NOTICE_MS);
}

const complain = (answer) => say(phrase(answer.error_code), { isProblem: true });

function fill(selector, markup) {
  one(selector).hidden = !markup;
  one(`${selector} ul`).innerHTML = markup ?? "";
}

// Showing the document

function offerDecision(isOffered) {
  one("#accept").disabled = one("#discard").disabled = !isOffered;
}

function show(view) {
  const previous = shown;
  shown = view;
  if (!view.ok) {
    offerDecision(false);
    return complain(view);
  }
  if (previous.ok === false) say("");
  fill("#selection", view.selection);
  one("#conflict").hidden = !view.conflict;
  one("[data-way=both]").hidden = !view.can_merge;
  one("#astray").hidden = !view.is_astray;
  one("#undo").hidden = !view.undo;
  one("#point").hidden = Boolean(view.conflict);
  one("#reviewing").hidden = one("#keys").hidden = !view.review_token;
  if (["revision", "review_token", "conflict"].every((name) => previous[name] === view[name])) return;

  const unsent = all(".note textarea").filter((box) => box.value !== box.defaultValue);
  const current = one(".card.current")?.id;
  one("#document").innerHTML = view.document;
  const seen = stored("seen");
  for (const card of cards()) {
    card.classList.toggle("is-fresh", seen.size > 0 && !seen.has(card.id));
    const box = one("textarea", card);
    box.defaultValue = view.notes[card.id] ?? "";
    box.value = unsent.find((old) => old.closest(".card").id === card.id)?.value ?? box.defaultValue;
    one(".note", card).hidden = !box.value;
  }
  if (view.review_token) store("seen", cards().map((card) => card.id));
  highlight(current);
  showChoices();
  words = [];
  point(false);
  const isReplacement = previous.ok !== undefined && view.review_token && !isBusy;
  offerDecision(view.review_token && !isReplacement);
  if (isReplacement) {
    say(phrase("arrived"));
    setTimeout(() => offerDecision(shown.review_token === view.review_token), SETTLE_MS);
  }
  fill("#findings", "");
  drawPictures();
  if (view.review_token) findFaults(view.revision);
}

async function findFaults(revision) {
  const answer = await call("findings", { revision });
  if (revision === shown.revision) fill("#findings", answer.findings);
}

async function unfold(fold) {
  const [start, stop] = fold.dataset.items.split(" ").map(Number);
  delete fold.dataset.items;
  const answer = await call("fold", { revision: shown.revision, start, stop });
  if (!answer.ok) return complain(answer);
  fold.insertAdjacentHTML("beforeend", answer.document);
  offerTargets();
}

// Pictures cover frames whose size is already fixed, or come after everything else.

async function drawPictures() {
  const { revision, review_token } = shown;
  one("#pictures").hidden = !review_token;
  one("#pictures div").replaceChildren();
  one("#allow").hidden = true;
  if (!review_token) return;
  one("#pictures p").textContent = phrase("drawing");
  const answer = await call("pictures", { revision, allow_risks: allowedRisks });
  if (review_token !== shown.review_token) return;
  const isBlocked = answer.error_code === "RISK_BLOCKED";
  one("#pictures p").textContent = answer.ok ? "" : phrase(isBlocked ? "RISK_BLOCKED" : "undrawn");
  one("#allow").hidden = !isBlocked;
  one("#allow").onclick = () => {
    allowedRisks = [...allowedRisks, ...answer.risks];
    drawPictures();
  };
  if (!answer.ok) return;
  one("#pictures div").replaceChildren(...answer.pages.map((page) =>
    make("div", { className: "figures" }, ...["old", "new"].map((side) => pageFigure(page, side, answer.pictures)))));
  for (const frame of all("[data-picture]")) {
    const src = answer.pictures[frame.dataset.picture];
    if (src) frame.append(make("img", { src, alt: one("figcaption", frame.parentElement).innerText, loading: "lazy" }));
  }
}

function pageFigure({ at, ratio, bands }, side, pictures) {
  if (!pictures[`${side} ${at}`]) return make("figure");
  const outlines = bands.map(([top, height]) => make("span", { className: "outline", style: `inset: ${top}% 1% auto; height: ${height}%` }));
  const frame = make("div", { className: "frame", tabIndex: 0, style: `aspect-ratio: ${ratio}` }, ...outlines);
  frame.dataset.picture = `${side} ${at}`;
  return make("figure", {}, make("figcaption", {}, `${phrase("page", at.slice("page".length))} · ${phrase(side)}`), frame);
}

function enlarge(picture) {
  one("#enlarged div").replaceChildren(picture.cloneNode(true));
  one("#enlarged").showModal();
}

// Choosing

const droppedNow = () => cards().map((card) => card.id).filter((id) => dropped.has(id));

function showChoices() {
  for (const card of cards()) {
    one(".keep", card)?.setAttribute("aria-pressed", !dropped.has(card.id));
    one(".drop", card)?.setAttribute("aria-pressed", dropped.has(card.id));
  }
  for (const mark of all("[data-change]")) mark.classList.toggle("dropped", dropped.has(mark.dataset.change));
  const total = cards().length;
  one("#state").textContent = shown.review_token ? phrase("waiting", total - droppedNow().length, total) : shown.conflict ? "" : phrase("idle");
}

function choose(card, isKept) {
  if (!one(".drop", card)) return;
  isKept ? dropped.delete(card.id) : dropped.add(card.id);
  store("dropped", dropped);
  showChoices();
}

function highlight(id) {
  for (const each of all(".card, [data-change]")) each.classList.toggle("current", Boolean(id) && (each.dataset.change ?? each.id) === id);
}

function step(by) {
  const every = cards();
  const at = every.indexOf(one(".card.current"));
  const card = every.at(at < 0 ? Math.min(by, 0) : (at + by) % every.length);
  card?.focus({ preventScroll: true });
  (one("[data-change].current") ?? card)?.scrollIntoView({ block: "center" });
}

function openNote(card) {
  one(".note", card).hidden = false;
  one("textarea", card).focus();
}

async function sendNote(box) {
  const text = box.value;
  const answer = await call("note", { revision: shown.revision, id: box.closest(".card").id, text });
  if (!answer.ok) return complain(answer);
  box.defaultValue = text;
  if (text.trim()) say(phrase("noted"));
}

let notesSent = Promise.resolve();

async function act(name, fields, done, doing = "working") {
  if (isBusy) return;
  isBusy = true;
  one("#progress").hidden = false;
  say(phrase(doing), { stays: true });
  await notesSent;
  const answer = await call(name, fields);
  await follow();
  one("#progress").hidden = true;
  isBusy = false;
  answer.ok ? say(done(answer)) : complain(answer);
}

// Handing over

// JavaScript counts UTF-16 units, as ranges in a grant do. Struck words and list numbers are not the document's text.
function selectedWords() {
  const selection = getSelection();
  if (selection.isCollapsed) return [];
  const range = selection.getRangeAt(0);
  return all("[data-at]").filter((holder) => range.intersectsNode(holder)).flatMap((holder) => {
    const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
    let offset = 0;
    let start = null;
    let text = "";
    for (let node; (node = walker.nextNode());) {
      if (node.parentElement.closest("del, .aside")) continue;
      if (range.intersectsNode(node)) {
        const from = node === range.startContainer ? range.startOffset : 0;
        start ??= offset + from;
        text += node.data.slice(from, node === range.endContainer ? range.endOffset : node.length);
      }
      offset += node.length;
    }
    return text ? [{ entry: { target: holder.dataset.at, range: [start, start + text.length] }, text }] : [];
  });
}

const picked = () => [...all(".picked").map((each) => ({ entry: each.dataset.at ?? each.dataset.whole, text: each.innerText })), ...words];
const isPointing = () => document.body.classList.contains("pointing");

function offerSelection() {
  one("#handing").hidden = !isPointing() && !picked().length;
  one("#hand").disabled = !picked().length;
  one("#picked").textContent = picked().map(({ text }) => `“${text}”`).join(" ");
}

function offerTargets() {
  for (const each of all("[data-at], [data-whole]")) isPointing() ? each.setAttribute("tabindex", 0) : each.removeAttribute("tabindex");
}

function point(isOn) {
  document.body.classList.toggle("pointing", isOn);
  one("#point").setAttribute("aria-pressed", isOn);
  for (const each of all(".picked")) each.classList.remove("picked");
  offerTargets();
  offerSelection();
}

async function handOver() {
  await act("select", { revision: shown.revision, entries: picked().map(({ entry }) => entry) }, () => phrase("handed"));
  getSelection().removeAllRanges();
  words = [];
  point(false);
}

// Events

function press(target) {
  const card = target.closest("article.card");
  const block = target.closest("[data-at], [data-whole]");
  const picture = target.closest(".picture, .frame:has(img)");
  if (isPointing() && block && getSelection().isCollapsed) {
    block.classList.toggle("picked");
    offerSelection();
  } else if (picture) enlarge(picture);
  else if (target.closest(".keep, .drop")) choose(card, Boolean(target.closest(".keep")));
  else if (target.closest(".write")) openNote(card);
  if (!isPointing()) highlight(card?.id ?? target.closest("[data-change]")?.dataset.change);
}

const merged = ({ collisions }) => (collisions.length ? phrase("collided", collisions.length) : phrase("merged"));
const forget = (message) => {
  store("seen", []);
  return message;
};

one("main").addEventListener("click", (event) => press(event.target));
one("main").addEventListener("focusin", (event) => event.target.closest("article.card") && highlight(event.target.closest(".card").id));
one("main").addEventListener("change", (event) => (notesSent = notesSent.then(() => sendNote(event.target))));
one("main").addEventListener("toggle", (event) => event.target.dataset.items && unfold(event.target), true);
one("#next").onclick = () => step(1);
one("#previous").onclick = () => step(-1);
one("#accept").onclick = () => act("accept", { token: shown.review_token, dropped: droppedNow() }, ({ file }) => forget(phrase("accepted", file.split(/[\\/]/).pop())), "accepting");
one("#discard").onclick = () => act("discard", { token: shown.review_token }, () => forget(phrase("discarded")));
one("#undo").onclick = () => act("undo", { token: shown.undo }, () => phrase("undone"));
one("#recover").onclick = () => act("merge", {}, merged);
one("#clear").onclick = () => act("clear", {}, () => phrase("cleared"));
one("#point").onclick = () => (words.length ? handOver() : point(!isPointing()));
one("#hand").onclick = handOver;
one("#close").onclick = () => one("#enlarged").close();
for (const button of all("[data-way]")) {
  const { way } = button.dataset;
  button.onclick = () => act("settle", { token: shown.conflict, way }, way === "both" ? merged : () => phrase("settled"));
}
// Pressing a button must not drop the words that it is about to hand over.
for (const button of all(".hand")) button.onmousedown = (event) => event.preventDefault();
document.addEventListener("selectionchange", () => {
  if (!document.activeElement.matches(".hand")) words = selectedWords();
  offerSelection();
});
document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (target.matches("textarea")) return key === "Escape" && target.closest(".card").focus();
  if (event.ctrlKey || event.metaKey || event.altKey || one("#enlarged").open) return;
  const card = one("article.card.current");
  const isPressable = target.matches("[data-at], [data-whole], .picture, .frame");
  const action = {
    n: () => step(1),
    p: () => step(-1),
    k: card && (() => choose(card, true)),
    d: card && (() => choose(card, false)),
    a: card && (() => openNote(card)),
    enter: isPressable && (() => press(target)),
    " ": isPressable && (() => press(target)),
    escape: () => point(false),
  }[key.toLowerCase()];
  if (action) {
    event.preventDefault();
    action();
  }
});

// One question at a time, so that an older answer never replaces a newer one.
let following = Promise.resolve();

function follow() {
  return (following = following.then(async () => {
    const answer = await call("stamp");
    if (!answer.ok) {
      stamp = null;
      return show(answer);
    }
    document.title = one("#name").textContent = answer.name;
    if (answer.stamp !== stamp) {
      const view = await call("view");
      stamp = view.retryable ? null : answer.stamp;
      show(view);
    }
  }));
}

for (;;) {
  if (!isBusy) await follow();
  await new Promise((resolve) => setTimeout(resolve, POLL_MS));
}
