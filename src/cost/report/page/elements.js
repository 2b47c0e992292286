// Elements and numbers for the page. A string only ever becomes a text node, so no name is read as markup.
/* exported fill, count, counted, duration, bytes, percent, bar, button, searchBox, moreButton, numberClasses, sortableTable, compareKeys, sortingHead */

/** @typedef {Node | string | null} Content */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {Content[]} children
 */
function element(tag, classes, ...children) {
    const made = document.createElement(tag);
    made.className = classes;
    made.append(...children.filter(child => child !== null));
    return made;
}

/**
 * @param {string} id
 * @param {Content[]} children
 */
function fill(id, ...children) {
    document.getElementById(id)?.replaceChildren(...children.filter(child => child !== null));
}

const wholeNumbers = new Intl.NumberFormat("en"), threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** @param {number | undefined} number */
function count(number) {
    return number === undefined ? "–" : wholeNumbers.format(number);
}

/**
 * @param {number} number
 * @param {string} noun
 */
function counted(number, noun) {
    return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * @param {number} amount
 * @param {string[]} units each a thousand times the one before
 */
function inUnits(amount, units) {
    let power = 0;
    while (power + 1 < units.length && amount >= 999.5 * 1000 ** power)
        power++;
    return `${threeDigits.format(amount / 1000 ** power)} ${at(units, power)}`;
}

/** @param {number} nanoseconds */
function duration(nanoseconds) {
    return inUnits(nanoseconds / 1000, ["µs", "ms", "s"]);
}

/** @param {number} size */
function bytes(size) {
    return inUnits(size, ["B", "kB", "MB", "GB"]);
}

/**
 * @param {number} part
 * @param {number} whole
 */
function percent(part, whole) {
    const share = whole ? 100 * part / whole : 0;
    return share > 0 && share < 1 ? "<1%" : `${share.toFixed(0)}%`;
}

/**
 * @param {string} kind a class, which gives the colour
 * @param {string} label
 * @param {number} length from 0 to 1
 * @param {number} solidLength the part that is not pale
 */
function bar(kind, label, length, solidLength = length) {
    const pale = element("span", "pale"), solid = element("span", "solid");
    pale.style.width = `${String(100 * length || 0)}%`;
    solid.style.width = `${String(100 * solidLength || 0)}%`;
    return element("div", `bar ${kind}`, element("span", "label", label), element("span", "track", pale, solid));
}

/**
 * @param {string} classes
 * @param {string} label
 * @param {() => void} act
 */
function button(classes, label, act) {
    const made = element("button", classes, label);
    made.addEventListener("click", act);
    return made;
}

/**
 * @param {string} hint
 * @param {(words: string[]) => void} act gets them in lower case
 */
function searchBox(hint, act) {
    const input = element("input", "");
    input.type = "search";
    input.placeholder = input.ariaLabel = hint;
    input.addEventListener("input", () => { act(input.value.toLowerCase().split(" ").filter(word => word)); });
    return input;
}

/**
 * For a list that may be too long to show whole.
 * @param {number} shown
 * @param {number} total
 * @param {(shown: number) => void} show
 */
function moreButton(shown, total, show) {
    return shown < total ? button("more", `Show more (${count(total - shown)} left)`, () => { show(shown * 5); }) : null;
}

/** @param {string} title of a column of numbers, which must fit it */
function numberClasses(title) {
    return title.length > 8 ? "number wide" : "number";
}

/** @typedef {string | number | undefined} SortKey */

/**
 * What is unknown comes last in both directions.
 * @param {SortKey} a
 * @param {SortKey} b
 * @param {number} direction 1 or -1
 */
function compareKeys(a, b, direction) {
    if (a === undefined || b === undefined)
        return Number(a === undefined) - Number(b === undefined);
    return a < b ? -direction : a > b ? direction : 0;
}

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {string} classes "text" sorts upward first, and all others downward
 * @property {(row: Row) => SortKey} key
 * @property {(row: Row) => Content} cell
 */

/**
 * @template Row
 * @typedef {{column: Column<Row>, direction: number}} Order
 */

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Order<Row>} order
 * @param {(order: Order<Row>) => void} sort
 */
function sortingHead(columns, order, sort) {
    const heads = columns.map(column => element("th", column.classes, button("", column.title, () => {
        order = { column, direction: column === order.column ? -order.direction : column.classes.includes("text") ? 1 : -1 };
        mark();
        sort(order);
    })));
    function mark() {
        heads.forEach((head, index) => {
            head.ariaSort = columns[index] !== order.column ? null : order.direction > 0 ? "ascending" : "descending";
        });
    }
    mark();
    return element("thead", "", element("tr", "", ...heads));
}

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row} row
 */
function tableRow(columns, row) {
    return element("tr", "", ...columns.map(column => element("td", column.classes, column.cell(row))));
}

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {number} sortedBy the column's index
 */
function sortableTable(columns, rows, sortedBy) {
    const body = element("tbody", ""), foot = element("div", ""), first = { column: at(columns, sortedBy), direction: -1 };
    let shown = 8;
    function draw() {
        body.replaceChildren(...rows.slice(0, shown).map(row => tableRow(columns, row)));
        foot.replaceChildren(moreButton(shown, rows.length, more => { shown = more; draw(); }) ?? "");
    }
    /** @param {Order<Row>} order */
    function sort({ column, direction }) {
        rows.sort((a, b) => compareKeys(column.key(a), column.key(b), direction));
        draw();
    }
    sort(first);
    return element("div", "panel", element("table", "", sortingHead(columns, first, sort), body), foot);
}
