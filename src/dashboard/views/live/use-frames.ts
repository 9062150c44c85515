import type { RefObject } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { LiveFrame } from '../../../protocol/owner/live-api.ts';
import { liveApi } from './client.ts';

const RETRY_MS = 1000;
const COLOURS = { action: '#7c4dff', match: '#f59e0b' };

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

type Shown = { tab: string; highlight: string | undefined };

/** Asks for one picture after another while they can be seen, and draws them. Gives the function that stops it. */
function watchFrames(
  canvas: { current: HTMLCanvasElement | null },
  onShown: (shown: Shown) => void = () => {},
): () => void {
  let isWatching = true;
  let stamp: string | undefined;
  let picture: ImageBitmap | undefined;
  const showNext = async () => {
    const frame = await liveApi.frame({ stamp });
    if (!frame || !canvas.current) return;
    if (frame.image) {
      const bytes = Uint8Array.from(atob(frame.image.data), (character) => character.charCodeAt(0));
      const next = await createImageBitmap(new Blob([bytes], { type: frame.image.mimeType }));
      picture?.close();
      picture = next;
    }
    stamp = frame.stamp;
    if (picture && canvas.current) draw(canvas.current, picture, frame.highlight);
    onShown({ tab: frame.tab, highlight: frame.highlight?.kind });
  };
  void (async () => {
    while (isWatching) {
      if (document.hidden && !document.pictureInPictureElement) await pause(RETRY_MS / 4);
      else await showNext().catch(() => pause(RETRY_MS));
    }
  })();
  return () => {
    isWatching = false;
  };
}

/** Gives what is on the canvas. */
export function useFrames(canvas: RefObject<HTMLCanvasElement | null>): Shown | undefined {
  const [shown, setShown] = useState<Shown>();
  useEffect(
    () =>
      watchFrames(canvas, (next) =>
        setShown((before) => (before?.tab === next.tab && before.highlight === next.highlight ? before : next)),
      ),
    [],
  );
  return shown;
}

/** The highlight is drawn into the picture, so that it floats along with it. */
function draw(canvas: HTMLCanvasElement, picture: ImageBitmap, highlight: LiveFrame['highlight']): void {
  const { width, height } = picture;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d');
  if (!context) return;
  context.drawImage(picture, 0, 0);
  if (!highlight) return;
  const colour = COLOURS[highlight.kind];
  Object.assign(context, { strokeStyle: colour, fillStyle: `${colour}26`, lineWidth: 3 });
  context.beginPath();
  context.roundRect(
    highlight.x * width - 4,
    highlight.y * height - 4,
    highlight.width * width + 8,
    highlight.height * height + 8,
    6,
  );
  context.fill();
  context.stroke();
}

/** Picture-in-picture where the browser has it for video, and else a small window. */
export async function togglePictureInPicture(canvas: HTMLCanvasElement | null): Promise<void> {
  if (document.pictureInPictureElement) return document.exitPictureInPicture();
  if (!canvas || !document.pictureInPictureEnabled)
    return void window.open('#float', 'float', 'popup,width=520,height=340');
  // It has a canvas of its own, since the view's goes when another view is chosen.
  const own = Object.assign(document.createElement('canvas'), { width: canvas.width, height: canvas.height });
  const video = Object.assign(document.createElement('video'), { muted: true, srcObject: own.captureStream() });
  own.getContext('2d')?.drawImage(canvas, 0, 0);
  await video.play();
  await video.requestPictureInPicture();
  video.addEventListener('leavepictureinpicture', watchFrames({ current: own }));
}
