import * as path from "node:path";
import * as vscode from "vscode";

export function setting(name: "path" | "profile" | "flags"): string {
    return vscode.workspace.getConfiguration("kiln").get(name, "");
}

export function program(): string {
    const given = setting("path");
    const root = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
    return root !== undefined && /[/\\]/.test(given) ? path.resolve(root, given) : given;
}
