// The project's jobs, and sums over them.
/* exported data, programs, jobs, isMeasured, optionsOf, sumOf, tally, groupBy */
"use strict";

/**
 * @template T
 * @param {ArrayLike<T>} list
 * @param {number} index
 * @returns {T}
 */
function at(list, index) {
    return /** @type {T} */ (list[index]);
}

/** @type {(text: string) => ReportData} */
const parseData = JSON.parse;
const data = parseData(document.getElementById("data")?.textContent ?? "");

/** The jobs of a program differ only in their options' values. */
const programs = data.programs.map((program, index) => ({ ...program, ...at(data.groups, program.group), index }));

const jobs = data.jobs.map(([program, permutation, includes, cost, module, size, nanoseconds, stored, isNeedless], index) => ({
    index, program: at(programs, program), permutation, includes, cost: at(data.costs, cost), module, size, nanoseconds, stored,
    isNeedless: isNeedless === 1,
}));

/** @typedef {typeof programs[number]} Program */
/** @typedef {typeof jobs[number]} Job */
/** @typedef {ReturnType<typeof tally>} Tally */

/** @param {Job} job */
function isMeasured(job) {
    return data.gpuMistake === null && job.cost.reason === undefined;
}

/**
 * A permutation has a digit for each option, and the last option's changes fastest.
 * @param {Job} job
 */
function optionsOf(job) {
    let rest = job.permutation;
    return [...job.program.options].reverse().map(({ name, values }) => {
        const digit = rest % values.length;
        rest = Math.floor(rest / values.length);
        return { name, value: at(values, digit), isDefault: digit === 0 && values.length > 1 };
    }).reverse();
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} amount
 */
function sumOf(items, amount) {
    return items.reduce((sum, item) => sum + amount(item), 0);
}

/**
 * @template T, K
 * @param {T[]} items
 * @param {(item: T) => K} keyOf
 */
function groupBy(items, keyOf) {
    /** @type {Map<K, T[]>} */
    const groups = new Map();
    for (const item of items) {
        const key = keyOf(item), group = groups.get(key);
        if (group)
            group.push(item);
        else
            groups.set(key, [item]);
    }
    return groups;
}

/** @param {Job[]} some */
function tally(some) {
    const registers = some.reduce((most, job) => Math.max(most, job.cost.registers ?? -1), -1);
    return {
        jobs: some.length,
        modules: new Set(some.map(job => job.module)).size,
        nanoseconds: sumOf(some, job => job.nanoseconds),
        stored: sumOf(some, job => job.stored),
        registers: registers < 0 ? undefined : registers,
    };
}
