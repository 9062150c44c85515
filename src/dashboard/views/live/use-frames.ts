import type { RefObject } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { LiveFrame } from '../../../protocol/owner/live-api.ts';
import { liveApi } from './client.ts';

const RETRY_MS = 1000;
const COLOURS = { action: '#7c4dff', match: '#f59e0b' };

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Asks for one picture after another while they can be seen, and draws them. Gives what is on the canvas. */
export function useFrames(
  canvas: RefObject<HTMLCanvasElement | null>,
): { tab: string; highlight: string | undefined } | undefined {
  const [shown, setShown] = useState<{ tab: string; highlight: string | undefined }>();
  useEffect(() => {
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
      const highlight = frame.highlight?.kind;
      setShown((before) =>
        before?.tab === frame.tab && before.highlight === highlight ? before : { tab: frame.tab, highlight },
      );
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
  }, []);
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
  const video = Object.assign(document.createElement('video'), { muted: true, srcObject: canvas.captureStream() });
  await video.play();
  await video.requestPictureInPicture();
}
