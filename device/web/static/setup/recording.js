// A recording from a phone, as a WAV. Phones record in formats that only the browser can decode.

import { Refusal } from "../pair/api.js";

const RATE = 16_000;
const LONGEST_S = 10;

/** Mono, 16 bits, in base64. */
export async function asWav(file) {
  const sound = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(await file.arrayBuffer()).catch(() => {
    throw new Refusal("This browser cannot play that file. Choose a sound recording.");
  });
  if (sound.duration > LONGEST_S) throw new Refusal(`That recording is over ${LONGEST_S} s long: record only the name.`);
  const samples = Int16Array.from(sound.getChannelData(0), (level) => 0x7fff * Math.max(-1, Math.min(1, level)));
  const [words, halves] = [(...all) => new Uint32Array(all), (...all) => new Uint16Array(all)];
  const wav = new Blob([
    "RIFF", words(36 + samples.byteLength), "WAVEfmt ", words(16), halves(1, 1), words(RATE, 2 * RATE), halves(2, 16),
    "data", words(samples.byteLength), samples,
  ]);
  return btoa(Array.from(new Uint8Array(await wav.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
}
