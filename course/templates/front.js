// front.html gives `replies` and `wins`, by the board's nine marks, and the files to `prefetch`.

const squares = [...document.querySelectorAll(".board button")];
const [verdict, detail] = document.querySelector("[role=status]").children;
let marks = Array(9).fill(".");

const winningLine = () => wins[marks.join("")];
const isOver = () => Boolean(winningLine()) || !marks.includes(".");

function reply() {
  const best = replies[marks.join("")];
  const square = best[Math.floor(Math.random() * best.length)];
  marks[square - 1] = "O";
  return square;
}

function show(last) {
  squares.forEach((button, at) => {
    button.className = marks[at];
    button.classList.toggle("lit", (winningLine() ?? [last]).includes(at + 1));
    button.ariaLabel = `square ${at + 1}, ${marks[at].replace(".", "empty")}`;
    button.ariaDisabled = String(isOver() || marks[at] !== ".");
  });
  verdict.textContent = winningLine() ? "O wins." : isOver() ? "A draw." : "Your move.";
  detail.textContent = last ? `O took square\u00a0${last}.` : "You are X. Pick a square.";
  if (isOver()) detail.textContent = `${last ? detail.textContent : ""} It cannot lose: lesson 02 shows why.`;
}

squares.forEach((button, at) => {
  button.onclick = () => {
    if (isOver() || marks[at] !== ".") return;
    marks[at] = "X";
    show(isOver() ? null : reply());
  };
  button.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -3, ArrowDown: 3 }[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    squares[at + step]?.focus();
  };
});

for (const button of document.querySelectorAll(".again button")) {
  button.onclick = () => {
    marks = Array(9).fill(".");
    show(button.value === "O" ? reply() : null);
  };
}

// Into the browser's cache, one at a time, once the board and the pictures have had a head start.
await new Promise((resolve) => setTimeout(resolve, 1000));
for (const file of navigator.connection?.saveData ? [] : prefetch) {
  await (await fetch(file, { priority: "low" })).blob();
}
