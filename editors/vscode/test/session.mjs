// Uses the packed extension in code-server, under Chromium. Both, and kiln, must be in PATH, and
// code-server's own Node.js must be the first there.
//
//     npm run vsix && npm install --no-save playwright-core && node test/session.mjs out/kiln.vsix [PICTURE.png]
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { chromium } from "playwright-core";

const [extension, picture] = process.argv.slice(2);
const which = (name) => execFileSync("which", [name], { encoding: "utf8" }).trim();
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "kiln-vscode-"));
const files = {
    "game/kiln.ini": "[shader water]\nsource = water_ps.hlsl\ntargets = vulkan1.2, dxil\noption.FOG = 0, 1\n\n[shader sky]\nsource = sky.frag\n",
    "game/sky.frag": "#version 450\nvoid main() {}\n",
    "game/frame.hlsli": "cbuffer Frame : register(b0) {\n    float3 eye;\n    float2 wind;\n    float3 fog_colour;\n    float fog_density;\n};\n",
    "game/water_ps.hlsl": `#include "frame.hlsli"

Texture2D<float4> ripples : register(t1);
SamplerState smooth : register(s2);

float4 main(float3 world : POSITION) : SV_Target {
    float3 colour = ripples.Sample(smooth, world.xz + wind).rgb;
#if FOG
    float clear = exp(-distance(world, eye) * fog_density);
    colour = lerp(fog_colour, colour, clear);
#endif
    return float4(colour, 1);
}
`,
    "data/User/settings.json": JSON.stringify({
        "kiln.path": which("kiln"),
        "git.enabled": false,
        "workbench.startupEditor": "none",
        "workbench.colorTheme": "Default Dark Modern",
        "workbench.secondarySideBar.defaultVisibility": "hidden",
        "chat.disableAIFeatures": true,
        "editor.minimap.enabled": false,
        "files.autoSave": "off",
        "files.refactoring.autoSave": false,
        "extensions.autoCheckUpdates": false,
        "telemetry.telemetryLevel": "off",
    }),
};
for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(scratch, name)), { recursive: true });
    fs.writeFileSync(path.join(scratch, name), text);
}

const env = { ...process.env, EXTENSIONS_GALLERY: "{}", XDG_CONFIG_HOME: scratch, XDG_DATA_HOME: scratch, KILN_CACHE_DIR: path.join(scratch, "cache") };
const folders = ["--user-data-dir", path.join(scratch, "data"), "--extensions-dir", path.join(scratch, "extensions")];
execFileSync("code-server", [...folders, "--install-extension", extension], { env });
const server = spawn("code-server", [...folders, "--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry",
    "--disable-update-check", "--disable-workspace-trust"], { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
const listening = new Promise((resolve) => server.stdout.on("data", (text) => {
    const found = /http:\/\/127\.0\.0\.1:\d+/.exec(text);
    if (found) resolve(found[0]);
}));

async function session(page, address) {
    const see = (selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
    const word = (text) => page.locator(".view-line span span", { hasText: text }).last();
    const dimmedCount = () => page.locator(".view-line span span").evaluateAll(
        (spans) => spans.filter((span) => globalThis.getComputedStyle(span).opacity < 1).length);
    async function command(name) {
        await page.keyboard.press("F1");
        await page.locator(".quick-input-box input").fill(`>${name}`);
        await page.locator(".quick-input-list .monaco-list-row", { hasText: name }).first().click();
    }

    await page.goto(`${address}/?folder=${path.join(scratch, "game")}`);
    await page.getByRole("treeitem", { name: "water_ps.hlsl" }).dblclick();
    await see(".statusbar-item", "FOG=0");
    await word("fog_density").dblclick({ position: { x: 40, y: 8 } });
    assert.ok(await dimmedCount(), "the inactive branch is dimmed");

    await page.keyboard.type("fog_densty");
    await page.keyboard.press("Escape");
    await command("View: Toggle Problems");
    await see(".markers-panel .monaco-list-row", "did you mean 'fog_density'? (only with FOG=1: 2 of 4 jobs)");
    await page.locator(".statusbar-item", { hasText: "FOG=0" }).click();
    await page.locator(".quick-input-list .monaco-list-row", { hasText: "dxil, fragment, FOG=1" }).click();
    await see(".statusbar-item", "dxil, fragment, FOG=1");
    await word("fog_densty").dblclick({ position: { x: 40, y: 8 } });
    assert.equal(await dimmedCount(), 0);
    await page.locator(".statusbar-item", { hasText: "FOG=1" }).click();
    await page.locator(".quick-input-list .monaco-list-row", { hasText: "vulkan1.2, fragment, FOG=0" }).click();
    await see(".statusbar-item", "FOG=0");
    await word(/^wind$/).hover();
    await see(".monaco-hover", "dxil: offset 16");
    if (picture) await page.screenshot({ path: picture });

    await word(/^wind$/).dblclick();
    await page.keyboard.type("wind.");
    await see(".suggest-widget .monaco-list-row", "xy");
    await page.keyboard.press("Escape");
    await page.keyboard.type("yx");
    await word("fog_densty").dblclick({ position: { x: 40, y: 8 } });
    await page.keyboard.type("fog_density");
    await page.keyboard.press("Escape");
    await see(".markers-panel", "No problems");
    await word(/^wind$/).click();
    await page.keyboard.press("F2");
    await page.locator(".rename-input").fill("breeze");
    await page.keyboard.press("Enter");
    await word(/^breeze$/).click();
    await page.keyboard.press("F12");
    await see(".tab.active", "frame.hlsli");
    await see(".view-line", "breeze");

    await page.getByRole("treeitem", { name: "sky.frag" }).first().dblclick();
    await see(".statusbar-item", "sky.frag");
    await page.keyboard.press("Control+End");
    await page.keyboard.type("float a = oops;");
    await see(".markers-panel .monaco-list-row", "'oops'");

    assert.ok(!fs.existsSync(path.join(scratch, "game/build")));
    await command("Kiln: Watch");
    const outputs = () => fs.readdirSync(path.join(scratch, "game"), { recursive: true }).filter((name) => name.endsWith(".dxil"));
    for (let tries = 0; outputs().length < 2; tries++) {
        assert.ok(tries < 600, "the watcher builds");
        await page.waitForTimeout(100);
    }
}

let browser;
try {
    browser = await chromium.launch({
        executablePath: which("chromium"),
        args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
    });
    const page = await browser.newPage({ viewport: { width: 1300, height: 600 } });
    page.setDefaultTimeout(90000);
    await page.route((url) => url.protocol.startsWith("http") && url.hostname !== "127.0.0.1", (route) => route.abort());
    try {
        await session(page, await listening);
    } catch (error) {
        if (picture) await page.screenshot({ path: picture });
        throw error;
    }
    console.log("passed");
} finally {
    await browser?.close();
    process.kill(-server.pid);
    fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
