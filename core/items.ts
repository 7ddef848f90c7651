/** The items of a list that is written as one text, with white space between them. */
export function itemsOf(list: string | undefined): string[] {
  return list?.match(/\S+/g) ?? [];
}
