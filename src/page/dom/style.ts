/** The part of a computed style that walking a page needs. */
export type Style = Readonly<
  Pick<
    CSSStyleDeclaration,
    | 'display'
    | 'visibility'
    | 'overflow'
    | 'contentVisibility'
    | 'cursor'
    | 'listStyleType'
    | 'opacity'
    | 'pointerEvents'
    | 'whiteSpace'
  >
>;

/** WebKit computes a property anew at each read, and the outline asks for the first three again and again. */
export class StyleSnapshot implements Style {
  readonly display: string;
  readonly visibility: string;
  readonly overflow: string;
  private readonly computed: CSSStyleDeclaration;

  constructor(element: Element) {
    this.computed = getComputedStyle(element);
    this.display = this.computed.display;
    this.visibility = this.computed.visibility;
    this.overflow = this.computed.overflow;
  }

  get contentVisibility(): string {
    return this.computed.contentVisibility;
  }

  get cursor(): string {
    return this.computed.cursor;
  }

  get listStyleType(): string {
    return this.computed.listStyleType;
  }

  get opacity(): string {
    return this.computed.opacity;
  }

  get pointerEvents(): string {
    return this.computed.pointerEvents;
  }

  get whiteSpace(): string {
    return this.computed.whiteSpace;
  }
}
