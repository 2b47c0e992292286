// What Direct3D reads from a container, beyond what Kiln's reflection has.
#pragma once

#include "container/shader_reflection.h"
#include "interface/facts.h"

void add_container_facts(InterfaceFacts *facts, Container container, const ShaderReflection *shader);
