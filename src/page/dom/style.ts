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

/** WebKit computes a property anew at each read, and the outline asks for the first four again and again. */
export class StyleSnapshot implements Style {
  readonly display: string;
  readonly visibility: string;
  readonly opacity: string;
  /** Neither this nor `contentVisibility` has any effect on an inline box. */
  readonly overflow: string;
  readonly computed: CSSStyleDeclaration;

  /** `outer`: that of the element around it, where a walk has one. */
  constructor(
    readonly element: Element,
    readonly outer?: StyleSnapshot,
  ) {
    const computed = getComputedStyle(element);
    this.computed = computed;
    this.display = computed.display;
    this.visibility = computed.visibility;
    this.opacity = computed.opacity;
    this.overflow = this.display === 'inline' ? 'visible' : computed.overflow;
  }

  get contentVisibility(): string {
    return this.display === 'inline' ? 'visible' : this.computed.contentVisibility;
  }

  get cursor(): string {
    return this.computed.cursor;
  }

  get listStyleType(): string {
    return this.computed.listStyleType;
  }

  get pointerEvents(): string {
    return this.computed.pointerEvents;
  }

  get whiteSpace(): string {
    return this.computed.whiteSpace;
  }
}
