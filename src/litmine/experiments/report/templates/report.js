const PAGE = 15;
const form = document.getElementById("filters");
const more = document.getElementById("more");
const mistakes = [...document.querySelectorAll("#mistakes li")];
let limit = PAGE;

function show() {
  const { search, ...choices } = Object.fromEntries(new FormData(form));
  let found = 0;
  for (const item of mistakes) {
    const fits =
      Object.entries(choices).every(([key, value]) => !value || item.dataset[key] === value) &&
      item.textContent.toLowerCase().includes(search.toLowerCase());
    item.hidden = !fits || ++found > limit;
  }
  document.getElementById("count").textContent = `Showing ${Math.min(found, limit)} of ${found}.`;
  more.hidden = found <= limit;
}

form.addEventListener("input", () => { limit = PAGE; show(); });
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => { limit += 4 * PAGE; show(); });
show();
