; One of each thing that the bitcode writer knows.
target triple = "dxil-ms-dx"

%Pair = type { float, [3 x i32] }
%Handle = type { ptr }
%Hidden = type opaque

@halves = internal constant [2 x half] [half 1.0, half -2.0]
@numbers = internal unnamed_addr constant [3 x i32] [i32 1, i32 -1, i32 7], align 4
@text = private constant [3 x i8] c"ab\00"
@pair = global %Pair { float 0.5, [3 x i32] zeroinitializer }
@packed = global <{ i8, double }> <{ i8 -3, double 1.0e+100 }>
@wide = global [3 x i128] [i128 -2, i128 18446744073709551616, i128 5]
@least = global i64 -9223372036854775808
@inner = global ptr getelementptr inbounds (%Pair, ptr @pair, i32 0, i32 1, i32 2)
@outside = external constant %Hidden
@shared = addrspace(3) global [8 x i32] undef, align 4

declare float @pure(i32, float) nounwind memory(none) willreturn
declare %Handle @reads(i32) nounwind memory(read)
declare void @barrier(i32) noduplicate nounwind convergent
declare void @takes(ptr)
declare void @unused()

define float @arithmetic(float %x, i32 %n, <4 x float> %v) "fp32-denorm-mode"="any" "flag" {
  %a = fadd fast float %x, 1.0
  %b = fmul nnan nsz contract float %a, %x
  %c = fneg float %b
  %d = add nsw i32 %n, -5
  %e = lshr exact i32 %d, 1
  %f = freeze i32 %e
  %g = sitofp i32 %f to double
  %h = fptrunc double %g to float
  %i = fcmp fast olt float %h, %c
  %j = select i1 %i, float %h, float poison
  %k = insertelement <4 x float> %v, float %j, i32 1
  %l = shufflevector <4 x float> %k, <4 x float> <float 1.0, float 2.0, float 3.0, float 4.0>, <2 x i32> <i32 5, i32 poison>
  %m = extractelement <2 x float> %l, i32 0
  %o = insertvalue %Pair zeroinitializer, i32 %n, 1, 2
  %p = extractvalue %Pair %o, 1, 2
  %q = call float @pure(i32 %p, float %m), !dx.precise !0
  ret float %q
}

define void @memory(i32 %n, ptr noalias captures(none) byref(%Pair) %payload) {
  %local = alloca %Pair, align 8
  call void @llvm.lifetime.start.p0(ptr %local)
  %first = load float, ptr %payload, align 4
  store float %first, ptr %local, align 4
  %bytes = getelementptr inbounds i8, ptr %local, i32 8
  store volatile i32 %n, ptr %bytes, align 4
  %element = getelementptr i32, ptr addrspace(3) @shared, i32 %n
  %old = atomicrmw umax ptr addrspace(3) %element, i32 1 seq_cst
  %swapped = cmpxchg ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @shared, i32 12), i32 %old, i32 2 acq_rel monotonic
  %punned = load atomic float, ptr addrspace(3) @shared acquire, align 4
  %handle = call %Handle @reads(i32 0)
  fence seq_cst
  call void @takes(ptr %local)
  ret void
}

define i32 @flow(i32 %n, ptr %array) {
entry:
  %third = getelementptr [4 x i32], ptr %array, i32 0, i32 2
  switch i32 %n, label %loop [ i32 1, label %never
                               i32 -9, label %loop ]
done:
  %twice = mul i32 %next, 2
  ret i32 %twice
loop:
  %at = phi ptr [ @numbers, %entry ], [ @numbers, %entry ], [ %array, %loop ]
  %sum = phi i32 [ 0, %entry ], [ 0, %entry ], [ %next, %loop ]
  %value = load i32, ptr %at, align 4
  %next = add i32 %sum, %value
  call void @barrier(i32 9)
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !1, !unknown !0
never:
  unreachable
}

!other = !{!0}
!dx.named = !{!0, !3}
!0 = !{i32 1}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.unroll.disable"}
!3 = !{ptr @flow, null, !"two words", target("dx.Pointer", %Pair, 2) undef, !0, !{}}
