// Many assemblers use `.asm`, so such a file counts as Viua only where something shows that it is.

import { existsSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { type TextDocument, languages } from "vscode";

const TOP_LEVEL_DIRECTIVE = /^\s*\.(function|closure|block|signature|bsignature):/m;

/** The files that have been claimed. If the user then picks another language, that choice holds. */
const claimed = new Set<string>();

function isUnderConfiguration(path: string): boolean {
  const folder = dirname(path);
  return folder !== path && (existsSync(join(folder, "viua.toml")) || isUnderConfiguration(folder));
}

/** Makes a document Viua if it is an `.asm` file that lies under a `viua.toml` or reads like Viua. */
export async function claim(document: TextDocument): Promise<void> {
  const { fileName, languageId, uri } = document;
  if (uri.scheme !== "file" || extname(fileName) !== ".asm" || languageId === "viua") {
    return;
  }
  if (!claimed.has(fileName) && (isUnderConfiguration(fileName) || TOP_LEVEL_DIRECTIVE.test(document.getText()))) {
    claimed.add(fileName);
    await languages.setTextDocumentLanguage(document, "viua");
  }
}

/** Lets a file be claimed again once it has really been closed. */
export function release(document: TextDocument): void {
  // A change of language is reported as a close too, but leaves the document open.
  if (document.isClosed) {
    claimed.delete(document.fileName);
  }
}
