// The page's side of the worker: it loads it, gives it one check at a time, and stops a runaway.

const LONGEST_CHECK_SECONDS = 20;
/** A download that brings nothing for so long has stalled. Python gets longer to start. */
const LONGEST_SILENCE_SECONDS = 30;
const LONGEST_START_SECONDS = 180;

/** @typedef {{state: "loading", share: number} | {state: "ready"} | {state: "unavailable", reason: string}} Status */

export class Checker {
  #site;
  #show;
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Promise<void>} */
  #loaded = Promise.resolve();
  /** @type {Promise<unknown>} */
  #lastCheck = Promise.resolve();
  /** How many answers and workings have not been marked yet. */
  #waiting = 0;
  #watchdog = 0;
  #preparing = "";

  /**
   * @param {Site} site
   * @param {(status: Status) => void} show
   */
  constructor(site, show) {
    this.#site = site;
    this.#show = show;
    this.load();
  }

  load() {
    this.#worker?.terminate();
    this.#show({ state: "loading", share: 0 });
    this.#loaded = this.#start();
    this.#loaded.then(
      () => this.#show({ state: "ready" }),
      (error) => this.#show({ state: "unavailable", reason: error.message }),
    );
  }

  /**
   * Fails with an error whose message is meant for the student.
   * @template Reply
   * @param {Check} check
   * @returns {Promise<Reply>}
   */
  ask(check) {
    const reply = this.#lastCheck.then(() => this.#run(check));
    this.#waiting++;
    this.#lastCheck = reply.catch(() => {}).then(() => this.#waiting--);
    return reply;
  }

  /**
   * Loads what this problem's working will need, once the student waits for nothing else.
   * The status line reports a checker that cannot load, and a real check reports any other fault.
   * @param {string} key
   */
  async prepare(key) {
    this.#preparing = key;
    try {
      await this.#loaded;
      await this.idle();
      if (this.#preparing === key) await this.ask({ task: "prepare", key });
    } catch {}
  }

  /** Resolves once the student waits for no check. */
  async idle() {
    while (this.#waiting) await this.#lastCheck;
  }

  /** @returns {Promise<void>} */
  #start() {
    return new Promise((resolve, reject) => {
      const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
      this.#worker = worker;
      const fail = (/** @type {string} */ reason) => {
        clearTimeout(this.#watchdog);
        worker.terminate();
        reject(Error(reason));
      };
      const failAfter = (/** @type {number} */ seconds, /** @type {string} */ reason) => {
        clearTimeout(this.#watchdog);
        this.#watchdog = setTimeout(fail, seconds * 1000, reason);
      };
      const awaitDownload = () => failAfter(LONGEST_SILENCE_SECONDS, "the download has stalled");
      let isStarting = false;
      worker.onerror = (error) => fail(error.message ?? "worker.js could not be run");
      /** @param {MessageEvent<FromWorker>} message */
      worker.onmessage = ({ data }) => {
        if (data.event === "progress") {
          this.#show({ state: "loading", share: data.share });
          if (!isStarting) awaitDownload();
        } else if (data.event === "starting") {
          isStarting = true;
          failAfter(LONGEST_START_SECONDS, "Python did not start");
        } else if (data.event === "ready") {
          clearTimeout(this.#watchdog);
          resolve();
        } else if (data.event === "unavailable") fail(data.reason);
      };
      awaitDownload();
      worker.postMessage({ start: this.#site });
    });
  }

  /** @param {Check} check */
  async #run(check) {
    await this.#loaded.catch(() => {
      throw Error("The checker could not be loaded. You can still compare with the solution.");
    });
    const worker = /** @type {Worker} */ (this.#worker);
    return new Promise((resolve, reject) => {
      // The only way to stop Python is to end its worker, so a new one is started.
      const stop = (/** @type {string} */ why) => {
        this.load();
        reject(Error(`${why} Nothing that you typed is lost.`));
      };
      const timer = setTimeout(
        () =>
          stop(`This check was stopped after ${LONGEST_CHECK_SECONDS} seconds. Try less at once.`),
        LONGEST_CHECK_SECONDS * 1000,
      );
      /** @param {MessageEvent<FromWorker>} message */
      worker.onmessage = ({ data }) => {
        clearTimeout(timer);
        if (data.event === "reply") resolve(JSON.parse(data.json));
        if (data.event === "fault") stop(`The checker failed on this (${data.reason}).`);
      };
      worker.postMessage({ check });
    });
  }
}
