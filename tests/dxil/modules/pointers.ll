; Pointers whose types follow only from how they are used, and constants that are computed.
target triple = "dxil-ms-dx"

%Pair = type { float, [3 x i32] }
%Outer = type { i16, [2 x %Pair] }

@pair = global %Pair zeroinitializer
@address = global i32 ptrtoint (ptr @pair to i32)
@moved = global i32 sub (i32 ptrtoint (ptr @pair to i32), i32 ptrtoint (ptr @address to i32))
@weak = weak global i32 1
@weak_odr = weak_odr global i32 1
@once = linkonce global i32 1
@once_odr = linkonce_odr global i32 1
@common = common global i32 0
@maybe = extern_weak global i32
@elsewhere = available_externally global i32 1
@list = appending global [1 x i32] [i32 1]

declare void @fills(ptr sret(%Outer), ptr captures(address), i8 signext)
declare void @llvm.assume(i1)

define void @stored(ptr %to, ptr %value) {
  store double 1.0, ptr %to
  %slot = alloca ptr
  store ptr %value, ptr %slot
  ret void
}

define void @updated(ptr %added, ptr %swapped) {
  %a = atomicrmw add ptr %added, i64 1 monotonic
  %b = cmpxchg ptr %swapped, i16 1, i16 2 seq_cst seq_cst
  store atomic i64 %a, ptr %added syncscope("singlethread") release, align 8
  ret void
}

define float @first_member(ptr %whole) {
  %before = load float, ptr %whole
  %last = getelementptr %Pair, ptr %whole, i32 0, i32 1, i32 2
  store i32 1, ptr %last
  %after = load float, ptr %whole
  ret float %after
}

define i32 @chosen(i1 %which, ptr byref([5 x i32]) %array, i32 %number) {
  call void @llvm.assume(i1 %which)
  %made = inttoptr i32 %number to ptr
  %half = load half, ptr %made
  %either = select i1 %which, ptr %array, ptr null
  %value = load i32, ptr %either
  ret i32 %value
}

define void @offsets(ptr byref(%Outer) %outer) {
  %deep = getelementptr i8, ptr %outer, i32 28
  store i32 1, ptr %deep
  %within = getelementptr i8, ptr %outer, i32 5
  store i8 2, ptr %within
  %beyond = getelementptr i8, ptr %outer, i32 36
  store i8 3, ptr %beyond
  call void @fills(ptr %outer, ptr %deep, i8 4)
  ret void
}
