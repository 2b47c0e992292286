// IDxcCompilerArgs: a list of wide words.
#pragma once

#include "dxcapi/object.h"

// NULL if there is no memory.
DxcArguments *arguments_create(void);
// The method of IDxcUtils, which passes over `self`.
ComResult build_arguments(void *self, const wchar_t *name, const wchar_t *entry, const wchar_t *profile,
                          const wchar_t **words, uint32_t word_count, const DxcDefine *defines, uint32_t define_count,
                          DxcArguments **arguments);
