// The HLSL checker's headers, for files that use libuv too. Both the parser and the system have a function `accept`.
#pragma once

#include "base/files.h"

#define accept accept_token
#include "hlsl/check/calls.h"
#include "hlsl/check/mentions.h"
#include "hlsl/check/templates.h"
#undef accept
