// Shows in which job each shader is checked, and dims the branches that it leaves out.
import * as vscode from "vscode";
import { CodeActionRequest, Command, LanguageClient, Range } from "vscode-languageclient/node";

export interface Context {
    uri: string;
    version: number;
    job: string;
    inactive: Range[];
}

export class PermutationView implements vscode.Disposable {
    private readonly contexts = new Map<string, Context>();
    private readonly dimmed = vscode.window.createTextEditorDecorationType({ opacity: "0.45", isWholeLine: true });
    private readonly status = vscode.window.createStatusBarItem("permutation", vscode.StatusBarAlignment.Left);
    private readonly listeners = [
        vscode.window.onDidChangeVisibleTextEditors(this.show.bind(this)),
        vscode.window.onDidChangeActiveTextEditor(this.show.bind(this)),
        vscode.workspace.onDidCloseTextDocument(({ uri }) => this.contexts.delete(uri.toString())),
    ];

    constructor() {
        this.status.name = "Kiln";
        this.status.command = "kiln.pickPermutation";
        this.status.tooltip = "Pick the permutation";
    }

    update(context: Context): void {
        this.contexts.set(context.uri, context);
        this.show();
    }

    async pick(client: LanguageClient): Promise<void> {
        const context = this.contextOf(vscode.window.activeTextEditor);
        if (!context) {
            void vscode.window.showInformationMessage("Kiln checks no shader in this editor.");
            return;
        }
        const actions = await client.sendRequest(CodeActionRequest.type, {
            textDocument: { uri: context.uri },
            range: Range.create(0, 0, 0, 0),
            context: { diagnostics: [], only: ["source.kiln"] },
        });
        const choices = (actions ?? []).flatMap(({ command }) =>
            Command.is(command)
                ? [{ label: command.title, description: command.title === context.job ? "shown" : "", command }]
                : [],
        );
        const choice = await vscode.window.showQuickPick(choices, { placeHolder: "Show this file as it is in…" });
        if (choice) await vscode.commands.executeCommand(choice.command.command, context.uri, choice.label);
    }

    dispose(): void {
        vscode.Disposable.from(this.dimmed, this.status, ...this.listeners).dispose();
    }

    private contextOf(editor: vscode.TextEditor | undefined): Context | undefined {
        return editor && this.contexts.get(editor.document.uri.toString());
    }

    private show(): void {
        for (const editor of vscode.window.visibleTextEditors) {
            const context = this.contextOf(editor);
            // VS Code moves the ranges of an older version along with the text.
            if (context?.version === editor.document.version) {
                const ranges = context.inactive.map(({ start, end }) => new vscode.Range(start.line, 0, end.line, 0));
                editor.setDecorations(this.dimmed, ranges);
            }
        }
        const job = this.contextOf(vscode.window.activeTextEditor)?.job;
        this.status.text = `$(flame) ${job ?? ""}`;
        if (job) this.status.show();
        else this.status.hide();
    }
}
