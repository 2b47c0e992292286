// What each option makes and costs, and the lines that would drop its needless jobs.
/* exported showOptions */

/** @type {Record<Verdict, string>} */
const verdictTexts = {
    changes: "",
    idle: "changes nothing",
    unproven: "equal where compared, but some jobs have no twin with the default",
    uncompared: "not compared: no two jobs differ in it alone",
};

/** @param {string} value */
function spelled(value) {
    return value || "(not defined)";
}

/**
 * The mean over the pairs of twins that differ.
 * @param {ValueEffect} effect
 * @param {Figure} figure
 */
function changeCell(effect, figure) {
    const [sum, pairs] = effect.changes[figure] ?? [0, 0];
    if (!sum)
        return element("td", "number quiet", effect.changes[figure] ? "0" : "–");
    const mean = Math.abs(sum / pairs), isWorse = (sum > 0) !== (figure === "occupancy");
    const cell = element("td", `number ${isWorse ? "worse" : "better"}`, sum > 0 ? "+" : "−",
        mean < 10 ? String(Number(mean.toPrecision(2))) : count(Math.round(mean)));
    cell.title = `The mean of ${counted(pairs, "pair")} of jobs that differ`;
    return cell;
}

/**
 * @param {OptionEffects} option
 * @param {StageEffect} stage
 * @param {ValueEffect[]} effects
 * @param {HTMLElement[]} lastCells
 */
function effectRow(option, stage, effects, lastCells) {
    const values = new Set(effects.map(effect => effect.value)), text = [...values].slice(0, 8).map(spelled).join(", ") + (values.size > 8 ? ", …" : "");
    const link = jobsLink(text, `${option.shader}, ${stage.stage}, ${option.name}=${text}`, job =>
        job.program.shader === option.shader && job.program.stage === stage.stage &&
        values.has(optionsOf(job).find(({ name }) => name === option.name)?.value ?? ""));
    return element("tr", "", element("td", "", stage.stage), element("td", "value", link),
        element("td", "number", count(sumOf(effects, effect => effect.jobs))),
        element("td", "number", count(sumOf(effects, effect => effect.modules))), ...lastCells);
}

/**
 * @param {number} span
 * @param {Content[]} children
 */
function wideCell(span, ...children) {
    const cell = element("td", "", ...children);
    cell.colSpan = span;
    return cell;
}

/**
 * Jobs with the default are what the others are held against, and have no row.
 * @param {OptionEffects} option
 * @param {StageEffect} stage
 * @param {number} shown
 */
function stageRows(option, stage, shown) {
    const others = stage.values.filter(effect => effect.value !== option.default);
    if (stage.verdict !== "changes") {
        const verdict = wideCell(1 + mainFigures.length, element("span", `verdict ${stage.verdict}`, verdictTexts[stage.verdict]));
        return [effectRow(option, stage, others.length ? others : stage.values, [verdict])];
    }
    return others.slice(0, shown).map(effect => effectRow(option, stage, [effect], [
        element("td", "quiet", effect.twins === effect.jobs && !effect.differing ? element("span", "verdict idle", verdictTexts.idle)
            : effect.twins ? `${count(effect.differing)} of ${count(effect.twins)} differ` : "no twins"),
        ...mainFigures.map(figure => changeCell(effect, figure)),
    ]));
}

/**
 * @param {Node} title
 * @param {Saving} saving
 * @param {Content[]} note
 */
function savingBox(title, saving, ...note) {
    return element("div", "offer", title, element("strong", "", `drops ${counted(saving.jobs, "job")} and ${duration(saving.nanoseconds)}`),
        element("p", "note", ...note));
}

/**
 * @param {OptionEffects} option
 * @param {Offer} offer
 */
function offerBox(option, offer) {
    const section = element("code", "", `[shader ${option.shader}]`);
    const line = `line ${String(offer.replacedLine)}`;
    const place = offer.sharesLine ? ["Add it to ", section, `, and take ${option.name} out of the braces on ${line}.`]
        : offer.replacedLine ? ["In ", section, `, in place of the whole declaration of ${option.name}, which starts on ${line}.`]
            : ["Add it to ", section, "."];
    return savingBox(element("code", "line", offer.line), offer, `${offer.reason} `, ...place, ` ${offer.lookUps}`);
}

/** @param {OptionEffects} option */
function idleSourcesBox({ idleSources, name, isImported, default: usual }) {
    if (!idleSources)
        return null;
    const list = element("details", "", element("summary", "", `Changes nothing in ${count(idleSources.names.length)} of ${count(idleSources.of)} sources`),
        element("code", "", idleSources.names.join(", ")));
    return savingBox(list, idleSources, isImported
        ? `Keep only their lines with ${name} ${spelled(usual)} in the ShaderMake file. The game must then ask for that.`
        : `No rule can name a source. Move them to a shader of their own, where ${name} is only ${usual}. The game must then ask for that shader and value.`);
}

/**
 * @param {OptionEffects} option
 * @param {number} shown the most values of a stage
 * @returns {HTMLElement}
 */
function optionRows(option, shown) {
    const longest = option.stages.reduce((most, stage) => stage.verdict === "changes" ? Math.max(most, stage.values.length - 1) : most, 0);
    const extras = [
        moreButton(shown, longest, more => { body.replaceWith(optionRows(option, more)); }),
        ...option.offers.map(offer => offerBox(option, offer)),
        idleSourcesBox(option),
        option.obstacle === null || option.idleSources ? null : element("p", "note", option.obstacle),
    ].filter(extra => extra !== null);
    const rows = [...option.stages.flatMap(stage => stageRows(option, stage, shown)),
        ...extras.map(extra => element("tr", "extra", wideCell(5 + mainFigures.length, extra)))];
    const name = element("th", "option", element("code", "", option.name), " ",
        element("span", "quiet", `in ${option.shader}, default ${spelled(option.default)}`));
    name.rowSpan = rows.length;
    rows[0]?.prepend(name);
    const body = element("tbody", "", ...rows);
    return body;
}

/**
 * @param {OptionEffects[]} options
 * @param {number} shown
 */
function drawOptions(options, shown) {
    const numberHeads = (/** @type {string[]} */ titles) => titles.map(title => element("th", numberClasses(title), title));
    const head = element("tr", "", element("th", "option", "Option"), element("th", "stage", "Stage"), element("th", "value", "Value"),
        ...numberHeads(["Jobs", "New modules"]), element("th", "twins", "Against the default"),
        ...numberHeads(mainFigures.map(figure => figureTitles[figure])));
    fill("option-table", element("div", "panel",
        element("table", "", element("thead", "", head), ...options.slice(0, shown).map(option => optionRows(option, 8))),
        moreButton(shown, options.length, more => { drawOptions(options, more); })));
}

function showOptions() {
    if (!data.options.length) {
        fill("option-table", element("p", "panel empty", "No shader has an option with several values."));
        return;
    }
    const dropped = (/** @type {OptionEffects} */ option) => sumOf(option.offers, offer => offer.jobs) + (option.idleSources?.jobs ?? 0);
    const made = (/** @type {OptionEffects} */ option) => sumOf(option.stages, stage => sumOf(stage.values, effect => effect.modules));
    const options = [...data.options].sort((a, b) => dropped(b) - dropped(a) || made(b) - made(a));
    fill("option-search", searchBox("Filter by option or shader", words => {
        drawOptions(options.filter(({ name, shader }) => words.every(word => `${name} ${shader}`.toLowerCase().includes(word))), 12);
    }));
    fill("option-profile", data.profile);
    drawOptions(options, 12);
}
