import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { Context, PermutationView } from "./permutations";
import { program, setting } from "./settings";
import { taskProvider, watch } from "./tasks";

let client: LanguageClient | undefined;

export async function deactivate(): Promise<void> {
    const old = client;
    client = undefined;
    if (old?.isRunning()) await old.dispose();
}

async function startServer(view: PermutationView): Promise<void> {
    await deactivate();
    client = new LanguageClient(
        "kiln",
        "Kiln",
        { command: program(), args: ["lsp"] },
        {
            documentSelector: ["file", "untitled"].flatMap((scheme) => [
                { scheme, language: "hlsl" },
                { scheme, language: "glsl" },
                { scheme, pattern: "**/kiln.ini" },
            ]),
            initializationOptions: { context: true, profile: setting("profile"), flags: setting("flags") },
        },
    );
    client.onNotification("kiln/context", (context: Context) => {
        view.update(context);
    });
    try {
        await client.start();
    } catch {
        void vscode.window.showErrorMessage(`Cannot run '${program()} lsp'. Put Kiln in your PATH, or set kiln.path.`);
    }
}

export async function activate({ subscriptions }: vscode.ExtensionContext): Promise<void> {
    const view = new PermutationView();
    // One start must be over before the next stops it.
    let started = startServer(view);
    const restart = () => (started = started.then(() => startServer(view)));
    subscriptions.push(
        view,
        vscode.tasks.registerTaskProvider("kiln", taskProvider),
        vscode.commands.registerCommand("kiln.watch", watch),
        vscode.commands.registerCommand("kiln.restart", restart),
        vscode.commands.registerCommand("kiln.pickPermutation", () => client && view.pick(client)),
        vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("kiln") && restart()),
    );
    await started;
}
