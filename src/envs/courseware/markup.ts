/** Safe as text, and inside a quoted attribute. */
export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export const dataUrl = (png: Buffer): string => `data:image/png;base64,${png.toString("base64")}`;
