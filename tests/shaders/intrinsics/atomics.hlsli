// Every atomic operation in turn on one number, each checked by the old value that the next gives.
#define NOTHING_FOLDS
#include "check.hlsli"

// `high` has only the highest bit, and `least` is the lesser of it and 4. W ends each name.
#define ATOMICS(T, on, at, W, high, least)                          \
    {                                                               \
        T old, big = given((T)high);                                \
        on InterlockedExchange##W(at, given((T)12), old);           \
        on InterlockedAdd##W(at, given((T)-2));                     \
        on InterlockedAdd##W(at, given((T)7), old);                 \
        EXACT(old, (T)10);                                          \
        on InterlockedAnd##W(at, given((T)28), old);                \
        EXACT(old, (T)17);                                          \
        on InterlockedOr##W(at, given((T)19), old);                 \
        EXACT(old, (T)16);                                          \
        on InterlockedXor##W(at, given((T)6), old);                 \
        EXACT(old, (T)19);                                          \
        on InterlockedCompareStore##W(at, given((T)21), (T)9);      \
        on InterlockedCompareStore##W(at, given((T)21), (T)1);      \
        on InterlockedCompareExchange##W(at, (T)8, (T)1, old);      \
        on InterlockedCompareExchange##W(at, (T)9, big, old);       \
        EXACT(old, (T)9);                                           \
        on InterlockedMin##W(at, given((T)4), old);                 \
        EXACT(old, (T)high);                                        \
        on InterlockedExchange##W(at, big, old);                    \
        EXACT(old, (T)least);                                       \
        on InterlockedMax##W(at, given((T)4));                      \
        on InterlockedOr##W(at, (T)0, old);                         \
        EXACT(old, (T)high ^ (T)4 ^ (T)least);                      \
    }
#define SIGNED_32(on, at) ATOMICS(int, on, at, , 0x80000000u, 0x80000000u)
#define UNSIGNED_32(on, at) ATOMICS(uint, on, at, , 0x80000000u, 4)
#define SIGNED_64(on, at, W) ATOMICS(int64_t, on, at, W, 0x8000000000000000ull, 0x8000000000000000ull)
#define UNSIGNED_64(on, at, W) ATOMICS(uint64_t, on, at, W, 0x8000000000000000ull, 4)
