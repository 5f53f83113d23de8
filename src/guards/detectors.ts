export { type Chunk, type CleanChunk, type CleanContext, sanitizeContext } from './context.ts';
export type { Channel, Detection, DetectorOptions, Layer, Signal } from './injection/detection.ts';
export {
  type Classifier,
  type ClassifierOptions,
  detectInjection,
  detectInjectionAsync,
  type InjectionOptions,
} from './injection/index.ts';
export type { HiddenText, Hiding } from './normalise/hidden.ts';
export { type Normalised, normalise, type Span } from './normalise/index.ts';
export { detectPoisoning } from './poisoning/index.ts';
