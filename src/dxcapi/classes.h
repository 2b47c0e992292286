// The objects that DxcCreateInstance makes. Each is NULL if there is no memory.
#pragma once

void *compiler_create(void);
void *utils_create(void);
void *container_reflection_create(void);
void *container_builder_create(void);
void *validator_create(void);
