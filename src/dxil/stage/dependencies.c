// Which inputs each output depends on, and whether it depends on the view. The runtime uses that to share work among
// the views of view instancing.
//
// Instructions, blocks and variables are the nodes of a graph, along whose edges sets of sources spread.
#include "dxil/stage/state.h"

typedef struct Edge {
    const Sources *from;
    Sources *to;
} Edge;

typedef struct Graph {
    Stage *stage;
    Map nodes;
    ARRAY(Edge) edges;
} Graph;

static Sources *node_of(Graph *graph, const void *thing) {
    MapEntry *entry = map_entry(&graph->nodes, BYTES_OF(thing));
    if (!entry->value)
        entry->value = NEW(graph->nodes.arena, Sources);
    return entry->value;
}

static void add_edge(Graph *graph, const Sources *from, Sources *to) {
    ARRAY_PUSH(graph->nodes.arena, graph->edges, (Edge){from, to});
}

static bool has_source(const Sources *sources, uint32_t source) {
    return sources->bits[source / 64] >> source % 64 & 1;
}

static void add_source(Sources *sources, uint32_t source) {
    sources->bits[source / 64] |= 1ull << source % 64;
}

// Returns whether it has added any.
static bool add_sources(Sources *to, const Sources *from) {
    uint64_t added = 0;
    for (size_t i = 0; i < COUNT_OF(to->bits); i++) {
        added |= from->bits[i] & ~to->bits[i];
        to->bits[i] |= from->bits[i];
    }
    return added;
}

// The variable that a pointer leads into.
static LLVMValueRef memory_of(LLVMValueRef pointer) {
    while (LLVMIsAGetElementPtrInst(pointer) || LLVMIsACastInst(pointer) || LLVMIsAConstantExpr(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

static void connect_access(Graph *graph, LLVMValueRef call, Sources *node) {
    Stage *stage = graph->stage;
    Access access = access_of(stage, call);
    const Element *element = access.element;
    DxOperation operation = dx_operation_of(call);
    if (operation == DX_VIEW_ID)
        add_source(node, SOURCE_VIEW);
    for (int32_t row = 0; element && element->row >= 0 && row < (int32_t)element->indices.count; row++) {
        uint32_t scalar = (uint32_t)((element->row + row) * ROW_COLUMNS + element->column) + access.column;
        if (access.row >= 0 && access.row != row)
            continue;
        if (operation == DX_LOAD_OUTPUT_CONTROL_POINT)
            add_sources(node, &stage->sources[0][scalar]);
        else if (!is_output_store(operation))
            add_source(node, scalar + (operation == DX_LOAD_INPUT ? 0 : SOURCE_PATCH));
        else
            add_edge(graph, node,
                     &stage->sources[element->point & (HULL_PATCH_OUT | MESH_PRIMITIVE_OUT) ? STREAM_COUNT
                                                                                            : element->stream][scalar]);
    }
}

static void connect_operand(Graph *graph, LLVMValueRef instruction, LLVMValueRef operand, Sources *node) {
    if (LLVMIsAInstruction(operand))
        add_edge(graph, node_of(graph, operand), node);
    if (LLVMGetTypeKind(LLVMTypeOf(operand)) != LLVMPointerTypeKind || LLVMIsAFunction(operand))
        return;
    Sources *memory = node_of(graph, memory_of(operand));
    add_edge(graph, memory, node);
    if (LLVMIsAStoreInst(instruction) || LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction))
        add_edge(graph, node, memory);
}

static void connect_instruction(Graph *graph, LLVMValueRef instruction, const Sources *control) {
    enum { STORED_VALUE = 4 };
    Sources *node = node_of(graph, instruction);
    bool is_output = is_output_store(dx_operation_of(instruction));
    if (control)
        add_edge(graph, control, node);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, (unsigned)i);
        if (!is_output || i == STORED_VALUE)
            connect_operand(graph, instruction, operand, node);
        // A constant has no instruction to say what decides that it is chosen.
        if (LLVMIsAPHINode(instruction) && LLVMIsAConstant(operand))
            add_edge(graph, node_of(graph, LLVMGetIncomingBlock(instruction, (unsigned)i)), node);
    }
    if (LLVMIsACallInst(instruction))
        connect_access(graph, instruction, node);
}

static void analyse_function(Stage *stage, LLVMValueRef function) {
    Arena *arena = stage->ir->arena;
    Graph graph = {.stage = stage, .nodes.arena = arena};
    Flow flow = flow_of(arena, function);
    const Words *deciders = deciding_blocks(arena, &flow);
    for (uint32_t i = 0; i < flow.blocks.count; i++) {
        LLVMBasicBlockRef block = flow.blocks.items[i];
        Sources *control = deciders[i].count ? node_of(&graph, block) : NULL;
        FOR_EACH(const uint32_t, decider, deciders[i])
            add_edge(&graph, node_of(&graph, LLVMGetBasicBlockTerminator(flow.blocks.items[*decider])), control);
        for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
             instruction = LLVMGetNextInstruction(instruction))
            connect_instruction(&graph, instruction, control);
    }
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        FOR_EACH(const Edge, edge, graph.edges)
            has_spread |= add_sources(edge->to, edge->from);
    }
}

void find_dependencies(Stage *stage) {
    if (stage->kind == KILN_STAGE_COMPUTE || stage->kind == KILN_STAGE_TASK)
        return;
    stage->sources = (Sources(*)[SIGNATURE_SCALARS])NEW_ARRAY(stage->ir->arena, Sources,
                                                              (size_t)(STREAM_COUNT + 1) * SIGNATURE_SCALARS);
    if (stage->kind == KILN_STAGE_MESH && !stage->uses_view)
        return;
    analyse_function(stage, stage->function);
    if (stage->patch_function)
        analyse_function(stage, stage->patch_function);
}

// The scalars up to the last that is taken.
static uint32_t scalars_used(Signature signature, uint32_t stream) {
    uint32_t count = 0;
    FOR_EACH(Element *, entry, signature) {
        const Element *element = *entry;
        if (element->row >= 0 && element->stream == stream)
            count = MAX(count, ((uint32_t)element->row + element->indices.count - 1) * ROW_COLUMNS +
                                   (uint32_t)element->column + element->columns);
    }
    return count;
}

// Of a stream, or with STREAM_COUNT, of the third signature.
static uint32_t outputs_in(const Stage *stage, uint32_t list) {
    return list == STREAM_COUNT ? scalars_used(stage->signatures[SIGNATURE_PATCH], 0)
                                : scalars_used(stage->signatures[SIGNATURE_OUTPUT], list);
}

// For each of `count` sources, a mask of the outputs that depend on it.
static void put_masks(const Stage *stage, Words *words, uint32_t list, uint32_t first_source, uint32_t count) {
    uint32_t outputs = outputs_in(stage, list);
    for (uint32_t source = first_source; source < first_source + count; source++) {
        for (uint32_t i = 0; i < outputs; i++) {
            if (i % 32 == 0)
                ARRAY_PUSH(stage->ir->arena, *words, 0);
            ARRAY_LAST(*words) |= (uint32_t)has_source(&stage->sources[list][i], source) << i % 32;
        }
    }
}

static bool has_outputs_in(const Stage *stage, uint32_t list) {
    if (list == STREAM_COUNT)
        return stage->kind == KILN_STAGE_HULL || stage->kind == KILN_STAGE_MESH;
    return !list || stage->kind == KILN_STAGE_GEOMETRY;
}

Words view_state(const Stage *stage) {
    Arena *arena = stage->ir->arena;
    Words words = {0};
    uint32_t inputs = scalars_used(stage->signatures[SIGNATURE_INPUT], 0);
    ARRAY_PUSH(arena, words, inputs);
    for (uint32_t list = 0; list <= STREAM_COUNT; list++) {
        if (!has_outputs_in(stage, list))
            continue;
        ARRAY_PUSH(arena, words, outputs_in(stage, list));
        put_masks(stage, &words, list, SOURCE_VIEW, stage->uses_view);
        put_masks(stage, &words, list, 0, inputs);
    }
    if (stage->kind == KILN_STAGE_DOMAIN) {
        ARRAY_PUSH(arena, words, outputs_in(stage, STREAM_COUNT));
        put_masks(stage, &words, 0, SOURCE_PATCH, outputs_in(stage, STREAM_COUNT));
    }
    return words;
}

Words dependency_tables(const Stage *stage) {
    Words words = {0};
    for (uint32_t list = 0; list <= STREAM_COUNT; list++)
        put_masks(stage, &words, list, SOURCE_VIEW, stage->uses_view && has_outputs_in(stage, list));
    for (uint32_t list = 0; list <= STREAM_COUNT; list++) {
        if (has_outputs_in(stage, list))
            put_masks(stage, &words, list, 0, rows_used(stage->signatures[SIGNATURE_INPUT], 0) * ROW_COLUMNS);
    }
    if (stage->kind == KILN_STAGE_DOMAIN)
        put_masks(stage, &words, 0, SOURCE_PATCH, rows_used(stage->signatures[SIGNATURE_PATCH], 0) * ROW_COLUMNS);
    return words;
}
