file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(kiln PRIVATE ${sources})
