/** `a{b|c}d` is the two texts `abd` and `acd`. */
export function both(template: string): [string, string] {
  const pick = (side: string) => template.replace(/\{([^{}|]*)\|([^{}|]*)\}/g, side);
  return [pick("$1"), pick("$2")];
}
