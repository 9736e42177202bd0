// Starts each part of the page.

import { startAddress } from "./address.js";
import { startBoard } from "./board.js";
import { byId } from "./dom.js";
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
startAddress(SAMPLES[0], byId("puzzle", HTMLTextAreaElement).value);
document.body.dataset.hasStarted = "true";
