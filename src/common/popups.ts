const POPUPS_PER_INPUT = 10;

/** How many more popups a page may open before someone acts in it again. */
export class PopupAllowance {
  private left = POPUPS_PER_INPUT;

  renew(): void {
    this.left = POPUPS_PER_INPUT;
  }

  take(): boolean {
    return this.left-- > 0;
  }
}
