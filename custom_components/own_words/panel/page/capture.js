// Runs on the audio thread, and hands 16-bit samples to microphone.js.

const BATCH = 2048;

registerProcessor(
  "own-words-capture",
  class extends AudioWorkletProcessor {
    #batch = new Int16Array(BATCH);
    #filled = 0;

    process([[samples = []]]) {
      for (const sample of samples) {
        this.#batch[this.#filled++] = Math.max(-1, Math.min(1, sample)) * 32767;
        if (this.#filled === BATCH) {
          this.port.postMessage(this.#batch.slice());
          this.#filled = 0;
        }
      }
      return true;
    }
  },
);
