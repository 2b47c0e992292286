// The included files whose edit rebuilds most.
/* exported showHeaders */

/** Jobs with equal includes are added up first, since a project has few such sets. */
function headerRows() {
    const rows = data.headers.map((name, index) => ({ name, index, jobs: 0, nanoseconds: 0, sources: /** @type {Set<string>} */ (new Set()) }));
    for (const [includes, some] of groupBy(jobs, job => job.includes)) {
        const nanoseconds = sumOf(some, job => job.nanoseconds), sources = new Set(some.map(job => job.program.source));
        for (const header of new Set(at(data.includes, includes))) {
            const row = at(rows, header);
            row.jobs += some.length;
            row.nanoseconds += nanoseconds;
            sources.forEach(source => row.sources.add(source));
        }
    }
    return rows;
}

function showHeaders() {
    const rows = headerRows(), total = sumOf(jobs, job => job.nanoseconds);
    /** @type {Column<typeof rows[number]>[]} */
    const columns = [
        { title: "Header", classes: "text", key: row => row.name, cell: row => jobsLink(row.name, `Reads ${row.name}`, job => at(data.includes, job.includes).includes(row.index)) },
        { title: "Sources", classes: "number", key: row => row.sources.size, cell: row => count(row.sources.size) },
        barColumn("Jobs rebuilt", "of-jobs", rows, row => row.jobs, count),
        barColumn("Time to rebuild", "of-time", rows, row => row.nanoseconds, duration),
        { title: "Of the build", classes: "number wide", key: row => row.nanoseconds, cell: row => percent(row.nanoseconds, total) },
    ];
    fill("header-table", rows.length ? sortableTable(columns, rows, 3) : element("p", "panel empty", "No job includes a file."));
}
