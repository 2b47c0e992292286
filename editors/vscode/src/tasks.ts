// `kiln build` and `kiln watch`, as tasks of each manifest in the workspace.
import * as path from "node:path";
import * as vscode from "vscode";
import { program, setting } from "./settings";

interface KilnTask extends vscode.TaskDefinition {
    command: "build" | "watch";
    folder?: string;
}

function createTask(definition: KilnTask, scope: vscode.WorkspaceFolder): vscode.Task {
    const { command, folder } = definition;
    const profile = setting("profile");
    const execution = new vscode.ProcessExecution(program(), profile ? [command, "--profile", profile] : [command], {
        cwd: path.resolve(scope.uri.fsPath, folder ?? "."),
    });
    const task = new vscode.Task(definition, scope, folder ? `${command} ${folder}` : command, "kiln", execution, []);
    task.isBackground = command === "watch";
    task.group = vscode.TaskGroup.Build;
    return task;
}

async function findTasks(command: KilnTask["command"]): Promise<vscode.Task[]> {
    const manifests = await vscode.workspace.findFiles("**/kiln.ini");
    return manifests.flatMap((manifest) => {
        const scope = vscode.workspace.getWorkspaceFolder(manifest);
        if (!scope) return [];
        const folder = path.relative(scope.uri.fsPath, path.dirname(manifest.fsPath));
        return [createTask({ type: "kiln", command, ...(folder ? { folder } : {}) }, scope)];
    });
}

export const taskProvider: vscode.TaskProvider = {
    provideTasks: async () => [...(await findTasks("build")), ...(await findTasks("watch"))],
    resolveTask: ({ definition, scope }) =>
        typeof scope === "object" ? createTask(definition as KilnTask, scope) : undefined,
};

export async function watch(): Promise<void> {
    const choices = (await findTasks("watch")).map((task) => ({ label: task.name, task }));
    if (choices.length === 0) {
        void vscode.window.showErrorMessage("There is no kiln.ini in this workspace; 'kiln init' writes one.");
        return;
    }
    const choice = choices.length === 1 ? choices[0] : await vscode.window.showQuickPick(choices);
    if (choice) await vscode.tasks.executeTask(choice.task);
}
