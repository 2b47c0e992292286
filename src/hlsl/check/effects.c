// What is left of effect files in a source: techniques, objects, annotations and states. It means nothing to a
// compiler.
#include "hlsl/check/declarations.h"
#include "hlsl/check/scopes.h"

static const char *const technique_words[] = {"technique", "Technique", "technique10", "technique11", NULL};

static const char *const object_types[] = {
    "texture",       "Texture",           "pixelshader",      "PixelShader",     "vertexshader",     "VertexShader",
    "pixelfragment", "vertexfragment",    "ComputeShader",    "DomainShader",    "GeometryShader",   "HullShader",
    "BlendState",    "DepthStencilState", "DepthStencilView", "RasterizerState", "RenderTargetView", NULL};

static bool is_undeclared_among(Parser *parser, const Token *token, const char *const *names) {
    while (*names && !token_is(token, *names))
        names++;
    return *names && !look_up(parser, token->symbol);
}

static void warn_of_effect(const Parser *parser, const char *what) {
    warn(parser, "effects-syntax", here(parser), "this %s belongs to an effect, and is ignored", what);
}

static void skip_to(Parser *parser, TokenKind kind) {
    while (!at(parser, kind) && !at(parser, TOKEN_END))
        parser->token = at(parser, TOKEN_OPEN_BRACE) ? past_brackets(parser->token) : parser->token + 1;
}

// technique := word [name] annotations '{' anything '}'
bool skip_technique(Parser *parser) {
    if (parser->scope != parser->unit->global || !is_undeclared_among(parser, parser->token, technique_words))
        return false;
    warn_of_effect(parser, "technique");
    skip_to(parser, TOKEN_OPEN_BRACE);
    if (at(parser, TOKEN_END))
        fail_expecting(parser, "'{'");
    parser->token = past_brackets(parser->token);
    return true;
}

static void pass_annotations(Parser *parser) {
    for (parser->token++; !accept(parser, TOKEN_GREATER); parser->token++) {
        skip_to(parser, TOKEN_SEMICOLON);
        if (at(parser, TOKEN_END))
            fail_expecting(parser, "'>'");
    }
}

// object := type (name anything [annotations] anything) ';'
bool skip_effect_object(Parser *parser) {
    if (!is_undeclared_among(parser, parser->token, object_types) || !is_name(parser->token + 1))
        return false;
    warn_of_effect(parser, "object");
    while (!at(parser, TOKEN_SEMICOLON) && !at(parser, TOKEN_END)) {
        if (at(parser, TOKEN_LESS))
            pass_annotations(parser);
        else
            parser->token = at(parser, TOKEN_OPEN_BRACE) ? past_brackets(parser->token) : parser->token + 1;
    }
    expect(parser, TOKEN_SEMICOLON);
    return true;
}

// annotations := '<' (anything ';')* '>'
void skip_effect_annotations(Parser *parser) {
    if (!at(parser, TOKEN_LESS))
        return;
    warn_of_effect(parser, "annotation");
    pass_annotations(parser);
}

// block := ['=' 'sampler_state'] '{' anything '}'
bool skip_state_block(Parser *parser) {
    if (at(parser, TOKEN_ASSIGN) && word_of(parser->token + 1) == WORD_RESERVED &&
        token_is(parser->token + 1, "sampler_state")) {
        parser->token += 2;
        if (!at(parser, TOKEN_OPEN_BRACE))
            fail_expecting(parser, "'{'");
    }
    if (!at(parser, TOKEN_OPEN_BRACE))
        return false;
    warn_of_effect(parser, "state block");
    parser->token = past_brackets(parser->token);
    return true;
}
