// Where the jobs, the time and the bytes go.
/* exported showBreakdown */

/** @typedef {"shader" | "source" | "stage" | "target"} Part */

/**
 * A column of bars, of which the longest fills the cell.
 * @template Row
 * @param {string} title
 * @param {string} kind
 * @param {Row[]} rows
 * @param {(row: Row) => number} key
 * @param {(amount: number) => string} format
 * @param {(row: Row) => number} solid
 * @returns {Column<Row>}
 */
function barColumn(title, kind, rows, key, format, solid = key) {
    const most = rows.reduce((most, row) => Math.max(most, key(row)), 0);
    return { title, classes: "bars", key, cell: row => bar(kind, format(key(row)), key(row) / most, solid(row) / most) };
}

/** @param {Part} part */
function breakdownTable(part) {
    const rows = Array.from(groupBy(jobs, job => job.program[part]), ([name, some]) => ({ name, ...tally(some) }));
    /** @type {Column<Tally & {name: string}>[]} */
    const columns = [
        { title: "Name", classes: "text", key: row => row.name, cell: row => jobsLink(row.name, row.name, job => job.program[part] === row.name) },
        barColumn("Jobs", "of-jobs", rows, row => row.jobs, count, row => row.modules),
        { title: "Distinct", classes: "number", key: row => row.modules, cell: row => count(row.modules) },
        barColumn("Build time", "of-time", rows, row => row.nanoseconds, duration),
    ];
    if (data.bundles.length)
        columns.push(barColumn("Bundle bytes", "of-bytes", rows, row => row.stored, bytes));
    if (mainFigures.length)
        columns.push({ title: "Most registers", classes: "number wide", key: row => row.registers, cell: row => count(row.registers) });
    return sortableTable(columns, rows, 3);
}

function bundleNotes() {
    if (data.bundleMistake !== null)
        return [element("p", "note", `The jobs cannot be packed, so there are no bundle bytes: ${data.bundleMistake}`)];
    return data.bundles.map(({ path, jobs, size, modules, reflection }) => element("p", "note",
        path === null ? "The bundle that kiln pack would write" : element("code", "", path),
        ` has ${counted(jobs, "job")} in ${bytes(size)}: ${bytes(modules)} of modules, ${bytes(reflection)} of reflection, ` +
        `and an index of ${bytes(size - modules - reflection)} that no row includes.`));
}

function showBreakdown() {
    /** @type {Part[]} */
    const parts = ["shader", "source", "stage", "target"];
    const tabs = parts.map(part => button("", `By ${part}`, () => { show(part); }));
    /** @param {Part} chosen */
    function show(chosen) {
        tabs.forEach((tab, index) => { tab.ariaPressed = String(parts[index] === chosen); });
        fill("breakdown-table", breakdownTable(chosen));
    }
    fill("breakdown-tabs", ...tabs);
    fill("bundle-notes", ...bundleNotes());
    show(new Set(programs.map(program => program.shader)).size > 1 ? "shader" : "source");
}
