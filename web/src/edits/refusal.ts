/** An edit that cannot be written as a change of the text. The message says why, for the reader. */
export class EditRefused extends Error {}
