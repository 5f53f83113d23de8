import fc from 'fast-check';

/** Sizes to cut a text into, used over and over until it ends. */
export const chunkSizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 8 });

export function cut(text, sizes) {
  const chunks = [];
  for (let at = 0; at < text.length; at += chunks.at(-1).length)
    chunks.push(text.slice(at, at + sizes[chunks.length % sizes.length]));
  return chunks;
}

export async function through(stream, chunks) {
  let text = '';
  for await (const chunk of ReadableStream.from(chunks).pipeThrough(stream)) text += chunk;
  return text;
}

/** What comes out while the stream is still open. */
export async function beforeTheEnd(stream, chunks) {
  const passed = [];
  stream.readable.pipeTo(new WritableStream({ write: (chunk) => void passed.push(chunk) }));
  const writer = stream.writable.getWriter();
  for (const chunk of chunks) await writer.write(chunk);
  await new Promise((resolve) => setImmediate(resolve));
  return passed.join('');
}
