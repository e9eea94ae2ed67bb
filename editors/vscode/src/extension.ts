import { type ExtensionContext, type TextDocument, commands, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { claim, release } from "./claim";

let client: LanguageClient | undefined;

async function start(): Promise<void> {
  const command = workspace.getConfiguration("viua").get("path", "viua");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "viua" }));
  client = new LanguageClient("viua", "Viua", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(
      `Cannot run "${command} lsp". Install viua, or give its path in the setting viua.path.`,
    );
  }
}

async function stop(): Promise<void> {
  if (client?.isRunning()) {
    await client.dispose();
  }
}

async function restart(): Promise<void> {
  await stop();
  await start();
}

/** The server starts with the first Viua document, so other assemblers' users never see it. */
async function notice(document: TextDocument): Promise<void> {
  await claim(document);
  if (document.languageId === "viua" && client === undefined) {
    await start();
  }
}

export async function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    commands.registerCommand("viua.restart", restart),
    workspace.onDidOpenTextDocument(notice),
    workspace.onDidSaveTextDocument(notice),
    workspace.onDidCloseTextDocument(release),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("viua.path") && client !== undefined) {
        await restart();
      }
    }),
  );
  await Promise.all(workspace.textDocuments.map(notice));
}

export const deactivate: () => Promise<void> = stop;
