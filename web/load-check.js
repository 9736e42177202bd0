// Says so if main.js, or a module that it imports, did not load. It runs after them, and imports nothing.

const ending = document.getElementById("ending");
if (ending && !document.body.dataset.hasStarted) {
  ending.textContent = "A part of this page did not load. Reload it to try again.";
}
