export const PAGE_GOES_ON = '(The page goes on. Read the rest with a selector.)';

export const NOTHING_VISIBLE = '(Nothing is visible.)';
