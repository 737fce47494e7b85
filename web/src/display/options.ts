export function refuseUnknownOptions(caller: string, options: unknown, known: readonly string[]): void {
  if (typeof options !== 'object' || options === null || Object.getPrototypeOf(options) !== Object.prototype) {
    throw new TypeError(`${caller} takes its options as a plain object, such as { ${known[0]}: … }.`);
  }
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown) throw new TypeError(`${caller} has no option '${unknown}'. It takes ${known.join(', ')}.`);
}
