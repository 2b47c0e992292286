// The overloads of the call that the cursor is in.
#include "lsp/descriptions.h"
#include "lsp/requests.h"
#include "lsp/text_tokens.h"

typedef struct OpenCall {
    TextToken name; // TOKEN_END if the cursor is in no call
    uint32_t argument;
} OpenCall;

// The index of the name before `<...>`.
static uint32_t before_template_arguments(const TextTokens *tokens, uint32_t index) {
    for (uint32_t i = index;
         text_token(tokens, index).kind == TOKEN_GREATER && i-- > 0 && text_token(tokens, i).kind != TOKEN_SEMICOLON;)
        if (text_token(tokens, i).kind == TOKEN_LESS)
            return i - 1;
    return index;
}

static OpenCall find_open_call(const TextTokens *tokens) {
    uint32_t depth = 0, commas = 0;
    for (uint32_t i = tokens->list.count; i-- > 0;) {
        TokenKind kind = tokens->list.items[i].kind;
        if (kind == TOKEN_SEMICOLON || kind == TOKEN_OPEN_BRACE || kind == TOKEN_CLOSE_BRACE)
            break;
        commas += kind == TOKEN_COMMA && !depth;
        depth += kind == TOKEN_CLOSE_PAREN || kind == TOKEN_CLOSE_BRACKET;
        if ((kind != TOKEN_OPEN_PAREN && kind != TOKEN_OPEN_BRACKET) || depth-- > 0)
            continue;
        TextToken name = text_token(tokens, before_template_arguments(tokens, i - 1));
        if (kind == TOKEN_OPEN_PAREN && name.kind == TOKEN_IDENTIFIER)
            return (OpenCall){name, commas};
        depth = commas = 0;
    }
    return (OpenCall){0};
}

// Its declaration as it is written, from the name on.
static const char *written_signature(Arena *arena, Spelling spelling) {
    const char *start = spelling.text.data + spelling.offset;
    const char *text = text_from_bytes(arena, (Bytes){start, strcspn(start, "){;")});
    return text_format(arena, "%s)", strings_join(arena, text_split(arena, text, " \t\r\n\\"), " "));
}

static void add_overloads(Arena *arena, const FileAnalysis *analysis, const Binding *set, Strings *signatures) {
    for (; set && set->kind == BINDING_FUNCTIONS; set = set->next_set) {
        for (const FunctionDecl *function = set->functions; function; function = function->next_overload)
            strings_add_once(arena, signatures, function_text(arena, function));
        for (const Template *template = set->function_templates; template; template = template->next)
            if (template->location)
                strings_add_once(arena, signatures,
                                 written_signature(arena, spelling_of(analysis, template->location)));
    }
}

// `chosen` is set if the call is complete, and the checker has picked an overload.
static Strings find_signatures(EditorRequest *request, TextToken name, const char **chosen) {
    Arena *arena = request->arena;
    FileAnalysis *analysis = request->analysis;
    Bytes word = {analysis->lines.text.data + name.offset, name.end - name.offset};
    Strings signatures = {0};
    Spelling macro = spelling_of(analysis, macro_named(analysis, word));
    if (macro.file && macro.text.data[macro.offset + word.size] == '(')
        ARRAY_PUSH(arena, signatures, written_signature(arena, macro));
    if (signatures.count || !analysis->program)
        return signatures;
    Type *object = NULL;
    bool is_method = false;
    PlacedMentions mentions = document_mentions(analysis);
    FOR_EACH(const PlacedMention, placed, mentions) {
        const NameMention *mention = placed->mention;
        if (placed->offset != name.offset)
            continue;
        if (mention->kind == MENTION_FUNCTION)
            *chosen = function_text(arena, mention->function);
        if (mention->kind == MENTION_BINDING)
            add_overloads(arena, analysis, mention->binding, &signatures);
        object = mention->kind == MENTION_BUILT_IN_MEMBER ? mention->type : object;
        is_method |= mention->name && mention_name_kind(mention) == NAME_METHOD;
    }
    if (object || !is_method)
        strings_append(arena, &signatures, intrinsic_signatures(arena, analysis, object, text_from_bytes(arena, word)));
    return signatures;
}

// Returns how many parameters it has. Brackets mark those that may be left out.
static uint32_t write_signature(JsonWriter *json, const char *label) {
    json_open_object(json, NULL);
    json_write_text(json, "label", label);
    json_open_array(json, "parameters");
    uint32_t count = 0;
    const char *next = strchr(label, '(');
    for (next = next ? next + 1 : ")"; *next && *next != ')'; count++) {
        const char *start = next += strspn(next, "[, ");
        for (int depth = 0;
             *next && *next != ')' && (depth > 0 || (*next != ',' && *next != ']' && !text_starts_with(next, "[,")));
             next++)
            depth += (*next == '<' || *next == '[') - (*next == '>' || *next == ']');
        json_open_object(json, NULL);
        json_open_array(json, "label");
        json_write_number(json, NULL, utf16_length((Bytes){label, (size_t)(start - label)}));
        json_write_number(json, NULL, utf16_length((Bytes){label, (size_t)(next - label)}));
        json_close_array(json);
        json_close_object(json);
        next += *next == ']';
    }
    json_close_array(json);
    json_close_object(json);
    return count;
}

void answer_signature_help(EditorRequest *request) {
    TextTokens tokens = text_tokens(request->arena, request->analysis->lines.text.data, request->offset);
    OpenCall call = find_open_call(&tokens);
    const char *chosen = "";
    Strings signatures = call.name.kind ? find_signatures(request, call.name, &chosen) : (Strings){0};
    if (!signatures.count)
        return;
    JsonWriter *json = &request->result;
    int active = strings_find(signatures, chosen);
    json_open_object(json, NULL);
    json_open_array(json, "signatures");
    for (uint32_t i = 0; i < signatures.count; i++)
        if (write_signature(json, signatures.items[i]) > call.argument && active < 0)
            active = (int)i;
    json_close_array(json);
    json_write_number(json, "activeSignature", (uint32_t)MAX(active, 0));
    json_write_number(json, "activeParameter", call.argument);
    json_close_object(json);
}
