// The table of jobs. Only the rows in view are elements, so its length costs nothing.
/* exported showJobs, jobsLink, nameOfJob */

const ROW_HEIGHT = 30, ROWS_IN_VIEW = 16;
const TALLEST_ELEMENT = 8e6; // browsers cut off taller ones, so beyond it a pixel scrolls further

const copiesOfModule = new Uint32Array(jobs.length);
for (const job of jobs)
    copiesOfModule[job.module] = at(copiesOfModule, job.module) + 1;

/** @type {Record<Figure, string>} */
const figureTitles = {
    registers: "Registers", scalar_registers: "Scalar registers", spills: "Spills", scratch: "Scratch bytes",
    shared_memory: "Shared memory bytes", occupancy: "Occupancy", instructions: "Instructions", code_size: "Code bytes",
};

/** @type {Figure[]} */
const mainFigures = data.gpuMistake === null ? ["instructions", "registers", "occupancy", "spills"] : [];

/**
 * @param {Job} job
 * @param {boolean} withDefaults
 */
function optionsText(job, withDefaults) {
    return optionsOf(job).filter(option => withDefaults || !option.isDefault).map(({ name, value }) => `${name}=${value}`).join(" ");
}

/** @param {Job} job */
function nameOfJob(job) {
    const { shader, source, stage, entry, target } = job.program;
    return `${shader}: ${source} (${target}, ${stage} ${entry}) ${optionsText(job, true)}`;
}

/**
 * @param {string} title
 * @param {"shader" | "source" | "stage" | "target"} part
 * @returns {Column<Job>}
 */
function textColumn(title, part) {
    return { title, classes: `text ${part}`, key: job => job.program[part], cell: job => element("bdi", "", job.program[part]) };
}

/**
 * @param {string} title
 * @param {(job: Job) => number | undefined} key
 * @param {(amount: number) => string} format
 * @returns {Column<Job>}
 */
function numberColumn(title, key, format = count) {
    return {
        title, classes: numberClasses(title), key,
        cell: job => { const amount = key(job); return amount === undefined ? "–" : format(amount); },
    };
}

const timeColumn = numberColumn("Time", job => job.nanoseconds, duration);

/** @type {Column<Job>[]} */
const jobColumns = [
    textColumn("Shader", "shader"), textColumn("Source", "source"), textColumn("Stage", "stage"), textColumn("Target", "target"),
    { title: "Options off their defaults", classes: "text values", key: job => job.index, cell: job => element("div", "", optionsText(job, false)) },
    timeColumn,
    numberColumn("Module", job => job.size, bytes),
    numberColumn("Bundle", job => data.bundles.length ? job.stored : undefined, bytes),
    numberColumn("Copies", job => at(copiesOfModule, job.module)),
    ...mainFigures.map(figure => numberColumn(figureTitles[figure], job => job.cost[figure])),
];

/**
 * A word is part of a name or of NAME=VALUE. With a "=", it is the whole of NAME=VALUE. Texts are searched once for
 * each program, and a job then needs only its digits.
 * @param {string} word
 * @returns {(job: Job) => boolean}
 */
function wordTest(word) {
    const matches = (/** @type {string} */ text) => text.toLowerCase().includes(word);
    const isValue = word.includes("=") ? (/** @type {string} */ text) => text.toLowerCase() === word : matches;
    const isNamed = programs.map(({ shader, source, entry, stage, target }) => [shader, source, entry, stage, target].some(matches));
    const digitsByGroup = data.groups.map(group => {
        let weight = 1;
        return [...group.options].reverse().map(({ name, values }) => {
            const digits = { weight, fits: values.map(value => isValue(`${name}=${value}`)) };
            weight *= values.length;
            return digits;
        }).filter(digits => digits.fits.includes(true));
    });
    return job => at(isNamed, job.program.index) ||
        at(digitsByGroup, job.program.group).some(({ weight, fits }) => fits[Math.floor(job.permutation / weight) % fits.length]);
}

/** @param {Job} job */
function jobDetails(job) {
    const figures = /** @type {Figure[]} */ (Object.keys(figureTitles)).filter(figure => job.cost[figure] !== undefined);
    return [
        element("p", "name", nameOfJob(job)),
        element("p", "note", job.cost.reason === undefined ? "" : `Not measured on the GPU: ${job.cost.reason}`,
            figures.map(figure => `${figureTitles[figure]} ${count(job.cost[figure])}`).join(" · "),
            job.cost.hasStandIn ? ". These include a stand-in for a stage that the GPU runs together with this one." : null),
    ];
}

const jobView = {
    sorted: jobs,
    listed: jobs,
    /** @type {((job: Job) => boolean)[]} */
    wordTests: [],
    /** @type {{label: string, test: (job: Job) => boolean} | null} what a link elsewhere on the page has chosen */
    choice: null,
    /** @type {Job | null} */
    selected: null,
    body: element("tbody", ""),
    spacer: element("div", ""),
    scroller: element("div", "panel scroller"),
};

function drawJobs() {
    const { listed, scroller, body } = jobView;
    const range = scroller.scrollHeight - scroller.clientHeight, hidden = Math.max(listed.length - ROWS_IN_VIEW, 0);
    const first = range > 0 ? Math.round(Math.min(Math.max(scroller.scrollTop / range, 0), 1) * hidden) : 0;
    body.replaceChildren(...listed.slice(first, first + ROWS_IN_VIEW).map(job => {
        const row = tableRow(jobColumns, job);
        row.classList.toggle("needless", job.isNeedless);
        row.classList.toggle("selected", job === jobView.selected);
        row.addEventListener("click", () => {
            jobView.selected = job;
            fill("job-details", ...jobDetails(job));
            drawJobs();
        });
        return row;
    }));
}

function filterJobs() {
    const { choice, wordTests, sorted } = jobView, tests = choice ? [choice.test, ...wordTests] : wordTests;
    const listed = jobView.listed = sorted.filter(job => tests.every(test => test(job)));
    jobView.spacer.style.height = `${String(Math.min(Math.max(listed.length - ROWS_IN_VIEW, 0) * ROW_HEIGHT, TALLEST_ELEMENT))}px`;
    jobView.scroller.scrollTop = 0;
    fill("job-choice", choice && button("chip", `${choice.label} ✕`, () => { jobView.choice = null; filterJobs(); }));
    fill("job-count", `${count(listed.length)} of ${counted(jobs.length, "job")} · ${duration(sumOf(listed, job => job.nanoseconds))}`);
    drawJobs();
}

/** @param {Order<Job>} order */
function sortJobs({ column, direction }) {
    const keys = jobs.map(column.key);
    jobView.sorted = jobs.map(job => job.index).sort((a, b) => compareKeys(keys[a], keys[b], direction)).map(index => at(jobs, index));
    filterJobs();
}

/**
 * A link to the table, with only the jobs that pass the test.
 * @param {string} text
 * @param {string} label
 * @param {(job: Job) => boolean} test
 */
function jobsLink(text, label, test) {
    return button("link", text, () => {
        jobView.choice = { label, test };
        filterJobs();
        document.getElementById("jobs")?.scrollIntoView();
    });
}

function showJobs() {
    const { scroller, body, spacer } = jobView, order = { column: timeColumn, direction: -1 };
    const view = element("div", "view", element("table", "", sortingHead(jobColumns, order, sortJobs), body));
    view.style.height = scroller.style.height = `${String((Math.min(jobs.length, ROWS_IN_VIEW) + 1) * ROW_HEIGHT + 8)}px`;
    view.classList.toggle("one-target", new Set(programs.map(program => program.target)).size === 1);
    scroller.append(view, spacer);
    scroller.tabIndex = 0;
    scroller.addEventListener("scroll", drawJobs);
    fill("job-search", searchBox("Filter, as in: sky fragment FOG=1", words => {
        jobView.wordTests = words.map(wordTest);
        filterJobs();
    }));
    fill("job-table", scroller);
    sortJobs(order);
}
