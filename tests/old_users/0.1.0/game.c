// A game of release 0.1.0. It prints all that a bundle says of its interfaces, and then what it has looked up.
#include <kiln/runtime.h>
#include <legacy.h>
#include <lighting.h>
#include <post.h>

#include <stdio.h>

static void print_type(const KilnType *type) {
    printf(" %u:%u:%u:%ux%u", type->scalar, type->bits, type->components, type->rows, type->columns);
    for (uint32_t i = 0; i < type->dimension_count; i++)
        printf("[%u by %u]", type->dimensions[i].length, type->dimensions[i].stride);
    for (uint32_t i = 0; i < type->member_count; i++) {
        printf(" (%s at %u", type->members[i].name, type->members[i].offset);
        print_type(&type->members[i].type);
        printf(")");
    }
}

static void print_reflection(const KilnReflection *reflection) {
    printf("  entry %s\n", reflection->entry);
    for (uint32_t i = 0; i < reflection->resource_count; i++) {
        const KilnResource *resource = &reflection->resources[i];
        printf("  %s: kind %u, set %u, binding %u,", resource->name, resource->kind, resource->set, resource->binding);
        print_type(&resource->type);
        printf("\n");
    }
    for (uint32_t i = 0; i < reflection->input_count; i++)
        printf("  input %u: format %u\n", reflection->inputs[i].location, reflection->inputs[i].format);
    for (uint32_t i = 0; i < reflection->constant_count; i++)
        printf("  constant %u: %s\n", reflection->constants[i].id, reflection->constants[i].default_value);
    for (uint32_t i = 0; i < reflection->remap_count; i++)
        printf("  %s: slot %s\n", reflection->remap[i].name, reflection->remap[i].slot);
}

static void print_job(const KilnBundle *bundle, KilnJobId job, KilnError *error) {
    KilnJobInfo info = kiln_bundle_job(bundle, job);
    const KilnModule *module = kiln_bundle_load(bundle, job, error);
    const KilnReflection *reflection = kiln_bundle_reflect(bundle, job, error);
    if (module && reflection) {
        printf("%s %s %s, stage %d,", info.shader, info.source, info.target, (int)info.stage);
        for (uint32_t i = 0; i < info.option_count; i++)
            printf(" %s=%s", info.options[i].name, kiln_bundle_job_value(bundle, job, i));
        printf(" starts with %02x\n", *(const unsigned char *)module->code);
        print_reflection(reflection);
    }
    kiln_bundle_free(bundle, module);
    kiln_bundle_free(bundle, reflection);
}

static void look_up(const KilnBundle *bundle, KilnError *error) {
    KilnOptionValue lit[] = {{"SHADOWS", lighting_SHADOWS_text(lighting_SHADOWS_2)}, {"FOG", "1"}};
    KilnOptionValue wide[] = {{"VALUE", "2"}, {"WIDE", "1"}};
    KilnQuery queries[] = {{"lighting", KILN_STAGE_FRAGMENT, "vulkan1.2", lit, 2, NULL, NULL},
                           {"legacy", KILN_STAGE_UNKNOWN, NULL, wide, 2, NULL, NULL},
                           {"post", KILN_STAGE_UNKNOWN, "msl", NULL, 0, "tonemap.comp", NULL}};
    for (size_t i = 0; i < sizeof queries / sizeof *queries; i++)
        printf("found job %u\n", kiln_bundle_find(bundle, &queries[i], error));
    char list[256];
    kiln_bundle_found_list(bundle, list, sizeof list);
    fputs(list, stdout);
}

int main(int argc, char **argv) {
    KilnError error = {KILN_ERROR_NONE, ""};
    KilnBundle *bundle = kiln_bundle_open_file(argv[argc - 1], NULL, &error);
    if (bundle && kiln_bundle_verify(bundle, &error)) {
        for (KilnJobId job = 0; job < kiln_bundle_job_count(bundle); job++)
            print_job(bundle, job, &error);
        look_up(bundle, &error);
    }
    printf("Frame has %zu bytes, and albedo the binding %d\n", sizeof(lighting_Frame), (int)lighting_albedo_BINDING);
    kiln_bundle_close(bundle);
    fputs(error.message, stderr);
    return error.code != KILN_ERROR_NONE;
}
