// Only one batch of examples is laid out at a time, which keeps thousands of them quick.
const BATCH = 50;
const form = document.querySelector("#examples form");
const more = document.querySelector("#more");
const examples = [...document.querySelectorAll("article")].map((element) => ({
  element,
  ...element.dataset,
  text: [".text", ".aspect", ".id"]
    .map((part) => element.querySelector(part)?.textContent ?? "")
    .join("\n")
    .toLowerCase(),
}));
let limit = BATCH;

function show() {
  const { search, group, label, disagreement, wrong, count } = form.elements;
  const wanted = search.value.trim().toLowerCase();
  let total = 0;
  let found = 0;
  for (const example of examples) {
    const inGroup = example.group === group.value;
    const matches =
      inGroup &&
      example.text.includes(wanted) &&
      (!label.value || example.label === label.value) &&
      example.traits.includes(disagreement.value) &&
      (!wrong.checked || example.traits.includes("wrong"));
    total += inGroup;
    found += matches;
    example.element.classList.toggle("shown", matches && found <= limit);
  }
  count.value = `${found} of ${total}`;
  more.hidden = found <= limit;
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
