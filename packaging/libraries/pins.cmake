# The libraries in Kiln's packages: upstream's archives, as Debian 13's source packages have them.
# Name, version, SHA-256, and path in a Debian mirror's pool/main.
pin(glslang 15.2.0 180f17ea51e6b71bf57b9e0fea78ba3ecd76e3ec8e4c91f0771b922eb22bf4b2
    g/glslang/glslang_15.1.0+1.4.309.0.orig.tar.gz)
pin(SPIRV-Tools 2025.1 6895160d5a842552eda6412440747cbadddd47005957bc43bb03926162686777
    s/spirv-tools/spirv-tools_2025.1~rc1.orig.tar.gz)
pin(SPIRV-Headers 1.4.309 64ea06bf123c5c063a6be01dd45adec6a30cc0862000781ca18f9104693b722c
    s/spirv-headers/spirv-headers_1.6.1+1.4.309.0.orig.tar.gz)
pin(shaderc 2025.2 3fddc13bbb87411c6f7b8f447e87c1637933450087e70fc21da650041f4e0132
    s/shaderc/shaderc_2025.2.orig.tar.gz)
pin(SPIRV-Cross 1.4.304 7c9ffa18f4c860189d0381dbc39d1ab0d77cf0c7b537e6d8b9c49c8ed57b7e43
    s/spirv-cross/spirv-cross_2021.01.15+1.4.304.1.orig.tar.gz)
pin(inih 59 062279922805f5e9a369551a08d5ddb506140fe50774183ffdbb7c22bb97e3f4
    libi/libinih/libinih_59.orig.tar.gz)
pin(libuv 1.50.0 ec9de6ecf2a780fd2afb3b007947d2cd57c3bb17f3b9e721a66774980d35cd4d
    libu/libuv1/libuv1_1.50.0.orig.tar.gz)
pin(zstd 1.5.7 0c092ef267edce57ba7f3f2645c861f72eaf5e76273c6c3632869423464b90a5
    libz/libzstd/libzstd_1.5.7+dfsg.orig.tar.xz)
pin(xxHash 0.8.3 aae608dfe8213dfd05d909a57718ef82f30722c392344583d3f39050c7f29a80
    x/xxhash/xxhash_0.8.3.orig.tar.gz)
pin(Jansson 2.14 c739578bf6b764aa0752db9a2fdadcfe921c78f1228c7ec0bb47fa804c55d17b
    j/jansson/jansson_2.14.orig.tar.gz)
pin(libmd 1.1.0 1bd6aa42275313af3141c7cf2e5b964e8b1fd488025caf2f971f43b00776b332
    libm/libmd/libmd_1.1.0.orig.tar.xz)
pin(curl 8.14.1 6766ada7101d292b42b8b15681120acd68effa4a9660935853cf6d61f0d984d4
    c/curl/curl_8.14.1.orig.tar.gz)
pin(Ninja 1.12.1 821bdff48a3f683bc4bb3b6f0b5fe7b2d647cf65d52aeb63328c91a6c6df285a
    n/ninja-build/ninja-build_1.12.1.orig.tar.gz)
pin(musl 1.2.5 a9a118bbe84d8764da0ea0d28b3ab3fae8477fc7e4085d90102b8596fc7c75e4
    m/musl/musl_1.2.5.orig.tar.gz)
