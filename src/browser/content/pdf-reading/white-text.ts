/** Finds a PDF's white text that stands on bare paper. */
import { OPS, type PDFPageProxy, Util } from 'unpdf/pdfjs';

type Box = [left: number, bottom: number, right: number, top: number];

const WHITE = /^#(f[5-9a-f]){3}$/i;
const FILLS: number[] = [
  OPS.fill,
  OPS.eoFill,
  OPS.fillStroke,
  OPS.eoFillStroke,
  OPS.closeFillStroke,
  OPS.closeEOFillStroke,
];
const PICTURES: number[] = [
  OPS.paintImageXObject,
  OPS.paintInlineImageXObject,
  OPS.paintImageMaskXObject,
  OPS.paintSolidColorImageMask,
];
const EVERYWHERE: Box = [-1e6, -1e6, 1e6, 1e6];

export interface Inks {
  /** The page's characters in the order of the file, without spaces, and whether each is white. */
  characters: string;
  isWhite: boolean[];
  /** What is painted in another colour. */
  backdrops: Box[];
}

const bare = (text: string) => text.normalize('NFKC').replace(/\s/g, '');

export async function inksOf(page: PDFPageProxy): Promise<Inks> {
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: 0 });
  const inks: Inks = { characters: '', isWhite: [], backdrops: [] };
  const saved: (typeof state)[] = [];
  let state = { matrix: [1, 0, 0, 1, 0, 0], isWhite: false, isOutlined: false };
  const paint = (box: Box) => {
    const placed: Box = [Infinity, Infinity, -Infinity, -Infinity];
    Util.axialAlignedBoundingBox(box, state.matrix, placed);
    inks.backdrops.push(placed);
  };
  for (const [index, step] of fnArray.entries()) {
    const args = argsArray[index];
    const matrix = step === OPS.transform ? args : step === OPS.paintFormXObjectBegin && args[0];
    if (step === OPS.save || step === OPS.paintFormXObjectBegin) saved.push(state);
    if (matrix) state = { ...state, matrix: Util.transform(state.matrix, matrix) };
    else if (step === OPS.restore || step === OPS.paintFormXObjectEnd) state = saved.pop() ?? state;
    else if (step === OPS.setFillRGBColor || step === OPS.setFillColorN)
      state = { ...state, isWhite: WHITE.test(args[0]) };
    else if (step === OPS.setTextRenderingMode) state = { ...state, isOutlined: args[0] === 1 || args[0] === 2 };
    else if (step === OPS.constructPath && FILLS.includes(args[0]) && !state.isWhite && args[2]) paint(args[2]);
    else if (PICTURES.includes(step)) paint([0, 0, 1, 1]);
    else if (step === OPS.shadingFill) inks.backdrops.push(EVERYWHERE);
    else if (step === OPS.showText) {
      const text = bare(args[0].map((glyph: { unicode?: string } | number) => Object(glyph).unicode ?? '').join(''));
      inks.characters += text;
      for (let count = text.length; count > 0; count--) inks.isWhite.push(state.isWhite && !state.isOutlined);
    }
  }
  return inks;
}

/** Call for each piece of text in turn. Gives its runs, each with whether nobody can see it. */
export function unseenRuns({ characters, isWhite, backdrops }: Inks) {
  let next = 0;
  return (text: string, [x, y]: [number, number]): { text: string; isUnseen: boolean }[] => {
    const start = characters.indexOf(bare(text), next);
    if (start >= 0) next = start + bare(text).length;
    const isBacked = () =>
      backdrops.some(([left, bottom, right, top]) => left <= x && x <= right && bottom <= y && y <= top);
    if (start < 0 || !isWhite.slice(start, next).includes(true) || isBacked()) return [{ text, isUnseen: false }];
    const runs: { text: string; isUnseen: boolean }[] = [];
    let at = start;
    for (const character of text) {
      const last = runs.at(-1);
      const isUnseen = bare(character) ? isWhite[at] === true : (last?.isUnseen ?? false);
      at += bare(character).length;
      if (last?.isUnseen === isUnseen) last.text += character;
      else runs.push({ text: character, isUnseen });
    }
    return runs;
  };
}
