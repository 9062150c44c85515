/** Searchable text in any script with no font to ship: blank Type 3 glyphs, each mapped to its character. */
import { type PDFDocument, PDFName, type PDFPage, type PDFRef } from '@cantoo/pdf-lib';
import type { TextLayer } from '../../protocol/page/api.ts';

const GLYPHS_PER_FONT = 100;
const GLYPH_WIDTH = 500;
const RIGHT_TO_LEFT = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}]/u;

const hex = (value: number) => value.toString(16).padStart(2, '0');

export class InvisibleText {
  private readonly numbers = new Map<string, number>();
  private readonly fonts: PDFRef[] = [];

  constructor(private readonly pdf: PDFDocument) {}

  /** The words' boxes are in the sheet's own coordinates. */
  write(sheet: PDFPage, words: TextLayer['words']): void {
    const lines = words.map(({ text, isSpaced, x, y, width, height }) => {
      const characters = [...String(text)];
      const stretch = ((width / characters.length) * 1000) / GLYPH_WIDTH;
      // A PDF holds text in the order in which it is drawn.
      if (RIGHT_TO_LEFT.test(text)) characters.reverse();
      else if (isSpaced) characters.push(' ');
      const matrix = [stretch, 0, 0, height * 0.8, x, y + height * 0.2].map((value) => (value || 0).toFixed(2));
      return `${matrix.join(' ')} Tm ${this.show(characters)}`;
    });
    const { context } = this.pdf;
    sheet.node.addContentStream(context.register(context.flateStream(`q BT 3 Tr\n${lines.join('\n')}\nET Q`)));
    for (const [index, font] of this.fonts.entries()) sheet.node.setFontDictionary(PDFName.of(`Blank${index}`), font);
  }

  /** Writes the fonts, now that all their characters are known. */
  finish(): void {
    const { context } = this.pdf;
    const blank = context.register(context.stream(`${GLYPH_WIDTH} 0 0 0 0 0 d1`));
    for (const [index, ref] of this.fonts.entries()) {
      const characters = [...this.numbers.keys()].slice(index * GLYPHS_PER_FONT, (index + 1) * GLYPHS_PER_FONT);
      const font = {
        Type: 'Font',
        Subtype: 'Type3',
        FontBBox: [0, -200, GLYPH_WIDTH, 800],
        FontMatrix: [0.001, 0, 0, 0.001, 0, 0],
        CharProcs: { blank },
        Encoding: { Differences: [0, ...characters.map(() => 'blank')] },
        FirstChar: 0,
        LastChar: characters.length - 1,
        Widths: characters.map(() => GLYPH_WIDTH),
        ToUnicode: context.register(context.flateStream(unicodeMap(characters))),
      };
      context.assign(ref, context.obj(font));
    }
  }

  private show(characters: string[]): string {
    let current = -1;
    const operators = characters.map((character) => {
      const number = this.numbers.get(character) ?? this.numbers.size;
      this.numbers.set(character, number);
      const font = Math.floor(number / GLYPHS_PER_FONT);
      this.fonts[font] ??= this.pdf.context.nextRef();
      const change = font === current ? '' : `${current < 0 ? '' : '> Tj '}/Blank${font} 1 Tf <`;
      current = font;
      return change + hex(number % GLYPHS_PER_FONT);
    });
    return `${operators.join('')}> Tj`;
  }
}

function unicodeMap(characters: string[]): string {
  const pairs = characters.map(
    (character, code) => `<${hex(code)}> <${Buffer.from(character, 'utf16le').swap16().toString('hex')}>`,
  );
  return `/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /Blank def /CMapType 2 def
1 begincodespacerange <00> <ff> endcodespacerange
${pairs.length} beginbfchar\n${pairs.join('\n')}\nendbfchar
endcmap CMapName currentdict /CMap defineresource pop end end`;
}
