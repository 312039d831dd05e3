/**
 * For a number or a code that was pasted: chat apps and PDFs add zero-width spaces and direction marks.
 * Not for names, since some scripts spell with joiners.
 */
export function withoutInvisibleMarks(text: string): string {
  return text.replace(/\p{Default_Ignorable_Code_Point}/gu, '').trim();
}
