// Starts the playground, and joins the browser to the Python in the worker.
import { Downloads } from "./downloads.js";
import { listenForFiles, pickFile, saveFile } from "./files.js";
import { Session } from "./session.js";
import { Progress, clearNotice, setState, showNotice } from "./status.js";
import { TabStorage } from "./storage.js";

const manifest = JSON.parse(document.getElementById("manifest").textContent);
const storage = new TabStorage();
const progress = new Progress(manifest.parts);
const downloads = new Downloads(manifest.parts, (bytes) => progress.downloaded(bytes));

let session = null; // The running worker, once it can take messages.
const waiting = []; // Messages sent before that.
let deaths = []; // When workers have lately died.
let begin = null; // Set while the page waits for a click to start.

function send(kind, payload) {
  if (session) session.send(kind, payload);
  else waiting.push([kind, payload]);
  begin?.();
}

/** Send a change that the page will answer by drawing. */
function sendChange(kind, payload) {
  if (document.documentElement.dataset.state === "ready") setState("busy");
  send(kind, payload);
}

function receive(kind, payload) {
  if (kind === "fragment") storage.keepFragment(payload.fragment);
  else if (kind === "store") storage.set(payload.key, payload.value);
  else if (kind === "download") saveFile(payload);
  else dispatchEvent(new CustomEvent(`treeyard:${kind}`, { detail: payload }));
}

/** Start Python. `recovering` is the cause of death of the worker that this one replaces. */
async function start(recovering) {
  begin = null;
  clearNotice();
  setState("loading");
  progress.show(recovering ? "Python stopped. Restarting with your work…" : null);
  const starting = new Session({ downloads, receive, onStep: (step) => progress.reached(step) });
  try {
    await starting.start({
      fragment: storage.fragment,
      stored: await storage.load(),
      url: location.origin + location.pathname,
      embedded: parent !== window,
      dataOrigins: manifest.dataOrigins,
    });
  } catch (error) {
    starting.stop();
    return fail(error.message);
  }
  progress.hide();
  session = starting;
  for (const message of waiting.splice(0)) session.send(...message);
  if (recovering) showNotice(`${recovering} The playground restarted with your work.`, { OK() {} });

  const cause = await session.death;
  session = null;
  // A worker that dies as soon as it has been replaced would do so for ever.
  deaths = [...deaths.filter((time) => performance.now() - time < 60_000), performance.now()];
  if (deaths.length < 3) start(cause);
  else fail(`${cause} It has stopped three times in a minute.`);
}

function fail(message) {
  progress.hide();
  setState("error");
  const actions = { "Try again": () => start() };
  if (!downloads.complete) {
    // The site may have been rebuilt since this copy of the page was cached.
    actions["Reload the page"] = () => location.reload();
  } else if (storage.fragment) {
    // The work itself may be what stops Python; trying again would then never succeed.
    actions["Start afresh"] = () => (storage.setFragment(""), start());
  }
  showNotice(message, actions);
}

/** The opening screen is not the linked work, so nobody should read or change it as if it were. */
function veilOpeningScreen() {
  const setVeil = (veiled) => {
    document.documentElement.toggleAttribute("data-veiled", veiled);
    document.getElementById("page").inert = veiled;
  };
  setVeil(true);
  addEventListener("treeyard:drawn", () => setVeil(false), { once: true });
}

window.treeyard = { send, pickFile, saveFile };

// The guard in the page has already explained why nothing can run.
if (document.documentElement.dataset.state !== "error") {
  listenForFiles(sendChange, manifest.maxFileBytes);
  addEventListener("hashchange", ({ newURL }) => {
    storage.setFragment(new URL(newURL).hash.slice(1));
    sendChange("fragment", { fragment: storage.fragment });
  });
  addEventListener("treeyard:painted", () => {
    storage.showFragment();
    if (document.documentElement.dataset.state === "ready") downloads.prefetchRest();
  });
  if (storage.fragment) veilOpeningScreen();
  if (new URLSearchParams(location.search).get("start") === "click") {
    begin = start;
    addEventListener("click", () => begin?.(), { once: true });
    showNotice("An interactive decision tree. It runs in your browser.", { Start() {} });
  } else {
    start();
  }
}
