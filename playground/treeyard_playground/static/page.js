// Joins the page in the document to Python: gestures go out, and drawings come back.
import { Channel } from "./lib/channel.js";
import { showDiagrams, watchDiagrams } from "./lib/diagram.js";
import { showDialog, watchDialogs } from "./lib/dialog.js";
import { watchGestures } from "./lib/gestures.js";
import { watchKeys } from "./lib/keys.js";
import { patchPage } from "./lib/patch.js";
import { Plots } from "./lib/plots.js";

const channel = new Channel(draw, () => plots.unseen);
const plots = new Plots(channel);

function draw(message, settled) {
  if (message.html !== undefined) {
    patchPage(message, settled);
    showDialog();
    showOpenTab();
    showDiagrams(settled);
  }
  plots.show(message.plots);
}

let openTab = null;

/** The header's tabs scroll sideways on a phone. */
function showOpenTab() {
  const tab = document.querySelector(".top .tab[aria-current]");
  if (tab && tab !== openTab) {
    tab.parentElement.scrollLeft = tab.offsetLeft - (innerWidth - tab.offsetWidth) / 2;
  }
  openTab = tab;
}

watchGestures(channel);
watchDiagrams(channel);
watchDialogs();
watchKeys();
showDiagrams(true);

// Panel calls this when its component is rendered, and again if Python has been restarted.
window.treeyardConnect = (component) => {
  plots.connect(component);
  channel.connect(component.model);
};
