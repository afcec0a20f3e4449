// The browser's microphone.

const REFUSALS = { NotAllowedError: "microphone_denied", NotFoundError: "microphone_missing" };
const QUIETEST_DECIBELS = -60;

export const canRecord = () => Boolean(navigator.mediaDevices);

/** Call onSamples with each batch. Return the sample rate, and how to close it. */
export async function openMicrophone(onSamples) {
  if (!canRecord()) throw { code: "microphone_insecure" };
  // Noise suppression takes breathy and strained voices for noise.
  const audio = { channelCount: 1, noiseSuppression: false, echoCancellation: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch((error) => {
    throw { code: REFUSALS[error.name] ?? "microphone_failed", message: error.message };
  });
  const context = new AudioContext();
  await context.audioWorklet.addModule(new URL("capture.js", import.meta.url));
  const capture = new AudioWorkletNode(context, "own-words-capture", {
    numberOfOutputs: 0,
    channelCount: 1,
    channelCountMode: "explicit",
  });
  capture.port.onmessage = ({ data }) => onSamples(data);
  context.createMediaStreamSource(stream).connect(capture);
  const close = () => {
    capture.port.onmessage = null;
    for (const track of stream.getTracks()) track.stop();
    context.close();
  };
  return { rate: Math.round(context.sampleRate), close };
}

/** Return a batch's loudness, from 0 to 1. */
export function levelOf(samples) {
  const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 1);
  return Math.max(0, 1 - (20 * Math.log10(peak / 32768)) / QUIETEST_DECIBELS);
}
