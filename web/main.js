// Starts each part of the page.

import { startAddress } from "./address.js";
import { startBoard } from "./board.js";
import { SAMPLES, startEditor } from "./editor.js";
import { startFacts } from "./facts.js";
import { startPlayer } from "./player.js";
import { startStatus } from "./status.js";
import { startTokenForm } from "./token.js";
import { startVerdict } from "./verdict.js";

startTokenForm();
startEditor();
startStatus();
startPlayer();
startBoard();
startFacts();
startVerdict();
startAddress(SAMPLES[0]);
// Any earlier, a key would replace the saved puzzle, and Enter would send the form and stop the loading.
for (const control of document.querySelectorAll("[data-until-started]")) control.removeAttribute("disabled");
document.body.dataset.hasStarted = "true";
