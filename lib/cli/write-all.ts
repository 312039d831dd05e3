import { EventEmitter, once } from 'node:events';
import type { Stream } from './host';

const CHARACTERS_AT_ONCE = 65_536;

/** Waits for a slow reader, which would otherwise leave the whole output in memory. */
export async function writeAll(stream: Stream, chunks: AsyncIterable<string>): Promise<void> {
  let text = '';
  for await (const chunk of chunks) {
    if ((text += chunk).length < CHARACTERS_AT_ONCE) continue;
    const isFull = stream.write(text) === false;
    text = '';
    try {
      if (isFull && stream instanceof EventEmitter) await once(stream, 'drain');
    } catch (error) {
      // A reader such as `head` has left.
      if ((error as NodeJS.ErrnoException).code === 'EPIPE') return;
      throw error;
    }
  }
  stream.write(text);
}
