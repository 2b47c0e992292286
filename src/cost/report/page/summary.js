// The title, and the figures at the top.
/* exported showSummary */

/**
 * @param {string} kind
 * @param {string} title
 * @param {string} figure
 * @param {Content} note
 */
function tile(kind, title, figure, note) {
    return element("div", `panel tile ${kind}`, element("h3", "", title), element("strong", "", figure), element("p", "note", note));
}

/** @param {Tally} all */
function gpuTile(all) {
    const measured = jobs.filter(isMeasured), spilling = measured.filter(job => job.cost.spills).length;
    if (all.registers === undefined)
        return tile("of-gpu", "GPU costs", "–", measured.length ? "the driver gives no registers" : "not measured");
    return tile("of-gpu", "Most registers", count(all.registers),
        spilling ? jobsLink(`${counted(spilling, "job")} with spills`, "Spills", job => Boolean(job.cost.spills))
            : measured.some(job => job.cost.spills === 0) ? "no job spills" : "the driver gives no spills");
}

function gpuNote() {
    if (data.gpuMistake !== null)
        return element("p", "notice", `GPU costs were not measured: ${data.gpuMistake}`);
    const missing = jobs.filter(job => !isMeasured(job)), reasons = [...groupBy(missing, job => job.cost.reason ?? "")];
    reasons.sort((a, b) => b[1].length - a[1].length);
    return missing.length ? element("p", "notice", jobsLink(counted(missing.length, "job"), "Not measured", job => !isMeasured(job)),
        " could not be measured on the GPU. ",
        reasons.slice(0, 3).map(([reason, some]) => `${count(some.length)}: ${reason}.`).join(" "), reasons.length > 3 ? " …" : "") : null;
}

function showSummary() {
    const all = tally(jobs), needless = jobs.filter(job => job.isNeedless).length;
    const shaders = new Set(programs.map(program => program.shader)).size, targets = [...new Set(programs.map(program => program.target))];
    document.title = `${data.project}: shader report`;
    fill("title", data.project);
    fill("subtitle", [`profile ${data.profile}`, targets.join(", "), [data.device, data.driver].filter(Boolean).join(", "), `Kiln ${data.version}`]
        .filter(Boolean).join(" · "));
    fill("tiles",
        tile("of-jobs", "Jobs", count(all.jobs), `${counted(shaders, "shader")}, ${counted(all.modules, "distinct module")}`),
        tile("of-time", "Build time", duration(all.nanoseconds), "of one worker, with no cache"),
        tile("of-bytes", data.bundles.length > 1 ? "Bundles" : "Bundle", data.bundles.length ? bytes(sumOf(data.bundles, bundle => bundle.size)) : "–",
            `the jobs' modules are ${bytes(sumOf(jobs, job => job.size))}`),
        gpuTile(all),
        tile("of-needless", "Jobs to drop", count(needless),
            needless ? jobsLink(`${percent(needless, all.jobs)} of all; see Options`, "Jobs to drop", job => job.isNeedless) : "no way was found"));
    fill("gpu-note", gpuNote());
}
