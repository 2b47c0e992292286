// DXC's binding tables, which give registers to the resources that name none.
//
// table := row ((';' | line end) row)*      row := cell (',' cell)* [',']      cell := text | '"' text '"'
// The first row names the columns, of which ResourceName, Binding and Space must be three.
#include "hlsl/direct3d/direct3d.h"

#include <ctype.h>
#include <stdlib.h>

#define BLANKS " \t"
#define ROW_ENDS ";\r\n"

typedef enum Column { COLUMN_NAME, COLUMN_BINDING, COLUMN_SPACE, COLUMN_COUNT } Column;

typedef struct TableCell {
    const char *text;
    const char *start; // in the table
} TableCell;

typedef ARRAY(TableCell) TableRow;

typedef struct TableReader {
    Lowerer *lowerer;
    const BindingTableText *source;
    const char *next;
} TableReader;

static _Noreturn void reject_at(const TableReader *reader, const char *position, const char *mistake) {
    const BindingTableText *source = reader->source;
    reader->lowerer->location = source->location + (source->is_file ? (uint32_t)(position - source->text) : 0);
    reject(reader->lowerer, "in the binding table, %s [binding-table]", mistake);
}

static TableCell read_cell(TableReader *reader) {
    bool is_quoted = *reader->next == '"';
    const char *start = reader->next;
    Bytes text = {start + is_quoted, strcspn(start + is_quoted, is_quoted ? "\"" ROW_ENDS : "\"," ROW_ENDS)};
    reader->next = text.data + text.size;
    if ((*reader->next == '"') != is_quoted)
        reject_at(reader, start, "quotes must enclose a whole cell");
    reader->next += is_quoted;
    reader->next += strspn(reader->next, BLANKS);
    if (!strchr("," ROW_ENDS, *reader->next))
        reject_at(reader, start, "quotes must enclose a whole cell");
    while (!is_quoted && text.size && strchr(BLANKS, text.data[text.size - 1]))
        text.size--;
    return (TableCell){text_from_bytes(reader->lowerer->arena, text), start};
}

// Empty at the table's end.
static TableRow read_row(TableReader *reader) {
    TableRow row = {0};
    reader->next += strspn(reader->next, BLANKS ROW_ENDS);
    while (!strchr(ROW_ENDS, *reader->next)) {
        TableCell cell = read_cell(reader);
        ARRAY_PUSH(reader->lowerer->arena, row, cell);
        reader->next += *reader->next == ',';
        reader->next += strspn(reader->next, BLANKS);
    }
    return row;
}

static uint32_t find_column(const TableReader *reader, TableRow headings, const char *name) {
    uint32_t found = 0, count = 0;
    for (uint32_t i = 0; i < headings.count; i++) {
        if (text_equal_ignoring_case(headings.items[i].text, name)) {
            found = i;
            count++;
        }
    }
    if (count != 1)
        reject_at(reader, headings.count ? headings.items[found].start : reader->source->text,
                  text_format(reader->lowerer->arena, "the first row must name the column %s once", name));
    return found;
}

static bool read_number(const char *text, uint32_t *number) {
    char *end;
    unsigned long long value = strtoull(text, &end, 0);
    *number = (uint32_t)value;
    return isdigit((unsigned char)*text) && !*end && value <= UINT32_MAX;
}

static Bytes key_of(Arena *arena, char register_class, const char *name) {
    return bytes_of(text_format(arena, "%c%s", register_class, name));
}

static void add_entry(const TableReader *reader, Map *table, TableCell name, TableCell binding, TableCell space) {
    Arena *arena = reader->lowerer->arena;
    Register *entry = NEW(arena, Register);
    entry->class = binding.text[0];
    if (!entry->class || !strchr(REGISTER_LETTERS, entry->class) || !read_number(binding.text + 1, &entry->index))
        reject_at(reader, binding.start, text_format(arena, "'%s' is not a register, such as t0", binding.text));
    if (!read_number(space.text, &entry->space))
        reject_at(reader, space.start, text_format(arena, "'%s' is not the number of a space", space.text));
    map_entry_in_place(table, key_of(arena, entry->class, name.text))->value = entry;
}

Map read_binding_table(Lowerer *lowerer, const BindingTableText *source) {
    static const char *const names[COLUMN_COUNT] = {"ResourceName", "Binding", "Space"};
    Map table = {.arena = lowerer->arena};
    if (!source->text)
        return table;
    TableReader reader = {lowerer, source, source->text};
    TableRow headings = read_row(&reader);
    uint32_t columns[COLUMN_COUNT];
    for (Column column = 0; column < COLUMN_COUNT; column++)
        columns[column] = find_column(&reader, headings, names[column]);
    for (TableRow row; (row = read_row(&reader)).count;) {
        if (row.count != headings.count)
            reject_at(&reader, row.items[0].start,
                      text_format(lowerer->arena, "the row that starts with '%s' has %u cells, and the first has %u",
                                  row.items[0].text, row.count, headings.count));
        add_entry(&reader, &table, row.items[columns[COLUMN_NAME]], row.items[columns[COLUMN_BINDING]],
                  row.items[columns[COLUMN_SPACE]]);
    }
    return table;
}

const Register *find_in_binding_table(const Map *table, char register_class, const char *name) {
    return table->count ? map_get(table, key_of(table->arena, register_class, name)) : NULL;
}
