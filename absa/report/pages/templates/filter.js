// Only one batch of examples is laid out at a time, which keeps thousands of them quick.
const BATCH = 50;
const form = document.querySelector("#examples form");
const more = document.querySelector("#more");
const list = document.querySelector("#list");
const searched = (parts) => parts.map((part) => part ?? "").join("\n").toLowerCase();

const examples = [...list.children].map((element) => ({
  element,
  ...element.dataset,
  text: searched([".text", ".aspect", ".id"].map((part) => element.querySelector(part)?.textContent)),
}));
for (const index of document.querySelectorAll(".index")) {
  JSON.parse(index.textContent).forEach(([group, label, traits, ...parts], place) =>
    examples.push({ group, label, traits, text: searched(parts), bundle: index.nextSibling, place }),
  );
}

async function unpack(example) {
  const bytes = Uint8Array.from(atob(example.bundle.textContent), (each) => each.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const holder = document.createElement("template");
  holder.innerHTML = (await new Response(stream).json())[example.place];
  example.element = holder.content.firstElementChild;
}

let limit = BATCH;
let latest;

async function show() {
  const { search, group, label, disagreement, wrong, count } = form.elements;
  const [wanted, set, predicted, trait] = [search, group, label, disagreement].map((e) => e.value);
  const words = wanted.trim().toLowerCase();
  const needed = wrong.checked ? [trait, "wrong"] : [trait];
  const inSet = examples.filter((example) => example.group === set);
  const found = inSet.filter(
    (example) =>
      (!predicted || example.label === predicted) &&
      needed.every((each) => example.traits.includes(each)) &&
      example.text.includes(words),
  );
  count.value = `${found.length} of ${inSet.length}`;
  more.hidden = found.length <= limit;
  const shown = (latest = found.slice(0, limit));
  const waiting = shown.filter((example) => !example.element);
  if (waiting.length) await Promise.all(waiting.map(unpack));
  // The filters may have changed meanwhile.
  if (shown !== latest) return;
  for (const { element } of shown) element.classList.add("shown");
  list.replaceChildren(...shown.map(({ element }) => element));
}

form.addEventListener("input", () => {
  limit = BATCH;
  show();
});
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => {
  limit += BATCH;
  show();
});
show();
