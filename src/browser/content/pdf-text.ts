/** Searchable text in any script with no font to ship: blank Type 3 glyphs, each mapped to its character. */
import type { TextLayer } from '../../protocol/page/api.ts';

const GLYPHS_PER_FONT = 100;
const GLYPH_WIDTH = 500;
const RIGHT_TO_LEFT = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}]/u;

const hex = (value: number) => value.toString(16).padStart(2, '0');

export class InvisibleText {
  private readonly numbers = new Map<string, number>();
  private readonly fonts: PDFKit.PDFKitReference[] = [];

  constructor(private readonly pdf: PDFKit.PDFDocument) {}

  /** Onto the last sheet. The words' boxes are measured from its top left corner. */
  write(words: TextLayer['words']): void {
    const lines = words.map(({ text, isSpaced, x, y, width, height }) => {
      const characters = [...String(text)];
      const stretch = ((width / characters.length) * 1000) / GLYPH_WIDTH;
      // A PDF holds text in the order in which it is drawn.
      if (RIGHT_TO_LEFT.test(text)) characters.reverse();
      else if (isSpaced) characters.push(' ');
      const matrix = [stretch, 0, 0, -height * 0.8, x, y + height * 0.8].map((value) => (value || 0).toFixed(2));
      return `${matrix.join(' ')} Tm ${this.show(characters)}`;
    });
    this.pdf.addContent(`q BT 3 Tr\n${lines.join('\n')}\nET Q`);
    for (const [index, font] of this.fonts.entries()) this.pdf.page.fonts[`Blank${index}`] = font;
  }

  private stream(content: string): PDFKit.PDFKitReference {
    const ref = this.pdf.ref({});
    ref.end(content);
    return ref;
  }

  /** Writes the fonts, now that all their characters are known. */
  finish(): void {
    const blank = this.stream(`${GLYPH_WIDTH} 0 0 0 0 0 d1`);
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
        ToUnicode: this.stream(unicodeMap(characters)),
      };
      Object.assign(ref.data, font);
      ref.end(undefined);
    }
  }

  private show(characters: string[]): string {
    let current = -1;
    const operators = characters.map((character) => {
      const number = this.numbers.get(character) ?? this.numbers.size;
      this.numbers.set(character, number);
      const font = Math.floor(number / GLYPHS_PER_FONT);
      this.fonts[font] ??= this.pdf.ref({});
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
