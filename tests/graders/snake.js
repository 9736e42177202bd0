// A right solution.
const words = require("fs").readFileSync("/dev/stdin", "utf8").trim().split(/\s+/);
const number = () => Number(words.shift());

const size = number();
const apples = new Set(Array.from({ length: number() }, () => 1000 * number() + number()));
const turns = new Map(Array.from({ length: number() }, () => [number(), words.shift()]));

const moves = [1, 1000, -1, -1000];
const snake = [1001];
for (let second = 1, heading = 0; ; second++) {
  const head = snake[snake.length - 1] + moves[heading];
  const cell = [Math.floor(head / 1000), head % 1000];
  if (Math.min(...cell) < 1 || Math.max(...cell) > size || snake.includes(head)) {
    console.log(second);
    break;
  }
  snake.push(head);
  if (!apples.delete(head)) snake.shift();
  if (turns.has(second)) heading = (heading + (turns.get(second) === "D" ? 1 : 3)) % 4;
}
